#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "app/cli/command_context.hpp"
#include "app/cli/commands.hpp"
#include "kernels/derive/word_slices.hpp"
#include "language/analysis/grammar_traits.hpp"
#include "language/grammar/word_format.hpp"
#include "library/io/output_file.hpp"
#include "library/scene/scene_builder.hpp"
#include "render/export/host_pipeline.hpp"

namespace frond {
namespace {

void print_d0l_word(DeviceContext& device, const Model& model, WordForm form, const ByteSink& sink) {
  constexpr std::uint64_t block_size = std::uint64_t{1} << 20;
  HostPipeline<std::string> pipeline{{StageOrder::sequential, sink}};
  spell_in_slices(device, model.grammar, model.generations, form, [&](const Word& text, bool /*is_last*/) {
    for (std::uint64_t offset = 0; offset < text.size(); offset += block_size) {
      std::string& block = pipeline.acquire_batch();
      block.resize(std::min(block_size, text.size() - offset));
      device.read(text.symbols.as_bytes(), offset, std::as_writable_bytes(std::span(block)));
      pipeline.submit_batch();
    }
  });
  pipeline.finish();
  sink("\n");
}

// A range of a word in the host pipeline: read from the device, formatted, then written.
struct WordBlock {
  Symbols symbols;
  std::vector<float> parameters;
  bool ends_line = false;
  std::string text;
};

void print_words(DeviceContext& device, const Model& model, WordForm form, bool print_each_generation,
                 const ByteSink& sink) {
  const std::uint32_t stride = get_parameter_stride(model.grammar);
  const auto format_block = [&](WordBlock& block) {
    block.text.clear();
    append_word_text(block.text, model.grammar, block.symbols, block.parameters, stride);
    if (block.ends_line) block.text += '\n';
  };
  HostPipeline<WordBlock> pipeline{
      {StageOrder::parallel, format_block},
      {StageOrder::sequential, [&](const WordBlock& block) { sink(block.text); }}};
  const auto submit_word = [&](const Word& word, bool is_last) {
    const std::uint64_t block_size = (std::uint64_t{1} << 20) / (1 + sizeof(float) * stride);
    for (std::uint64_t offset = 0; offset == 0 || offset < word.size(); offset += block_size) {
      WordBlock& block = pipeline.acquire_batch();
      block.symbols.resize(std::min(block_size, word.size() - offset));
      block.parameters.resize(block.symbols.size() * stride);
      block.ends_line = is_last && offset + block_size >= word.size();
      device.read(word.symbols, offset, std::span(block.symbols));
      device.read(word.parameters, offset * stride, std::span(block.parameters));
      pipeline.submit_batch();
    }
  };
  try {
    if (print_each_generation) {
      derive_each(device, model.grammar, model.generations, form, submit_word);
    } else {
      derive_in_slices(device, model.grammar, model.generations, form, submit_word);
    }
  } catch (const GrammarError&) {
    pipeline.finish();  // the generations before an error help to diagnose it
    throw;
  }
  pipeline.finish();
}

}  // namespace

int run_derive(const CommandRequest& request) {
  CommandContext context(request);
  const WordForm form{.interpreted = request.interpreted};
  OutputFile output("-");
  const ByteSink sink = [&](std::string_view bytes) { output.write(bytes); };
  run_with_source_errors(context.model, [&] {
    if (is_d0l(context.model.grammar) && !request.print_steps) {
      print_d0l_word(context.device, context.model, form, sink);
    } else {
      print_words(context.device, context.model, form, request.print_steps, sink);
    }
  });
  return 0;
}

}  // namespace frond
