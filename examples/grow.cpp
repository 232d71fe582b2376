// Grows a weed on the best device there is, and writes weed.svg.

#include <exception>
#include <frond.hpp>
#include <iostream>

int main() try {
  frond::Device device(frond::choose_device(frond::list_devices(), ""));

  const frond::Source source{"weed", "angle: 25.7\naxiom: F\nF -> F[+F]F[-F]F\n", std::nullopt};
  frond::Overrides overrides;
  overrides.generations = 4;
  const frond::Model model = frond::read_model(source, overrides);

  std::cout << frond::draw_figure(device, model).measures.lines << " segments\n";
  frond::export_model(device, model, {}, "weed.svg");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
