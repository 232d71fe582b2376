#include <png.h>

#include "language/reader/reader.hpp"
#include "library/model/metadata.hpp"
#include "library/model/model.hpp"
#include "library/model/svg_metadata.hpp"
#include "tests/support/cli/command_line_fixture.hpp"
#include "tests/support/image_comparison.hpp"

namespace frond {
namespace {

using testing::HasSubstr;

constexpr const char* embedded_grammar = "# caf\xc3\xa9 & \"co\"\naxiom: F\nF -> F[+F]F\n";

std::string encode_sample() { return encode_metadata({embedded_grammar, {{"size", "30x20"}}}); }

// The image data is uncompressed, so `side_length` determines the offset of the text chunk.
void write_png_with_trailing_text(const std::filesystem::path& path, png_uint_32 side_length,
                                  int text_compression, int interlace) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "wb"), std::fclose);
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  png_init_io(png, file.get());
  png_set_compression_level(png, 0);
  png_set_IHDR(png, info, side_length, side_length, 8, PNG_COLOR_TYPE_GRAY, interlace, 0, 0);
  png_write_info(png, info);
  const std::vector<png_byte> pixels(side_length);
  for (int pass = png_set_interlace_handling(png); pass > 0; --pass) {
    for (png_uint_32 row = 0; row < side_length; ++row) png_write_row(png, pixels.data());
  }
  std::string key = "frond";
  std::string value = encode_sample();
  png_text text{};
  text.compression = text_compression;
  text.key = key.data();
  text.text = value.data();
  png_set_text(png, info, &text, 1);
  png_write_end(png, info);
  png_destroy_write_struct(&png, &info);
}

class MetadataReaderTest : public CommandLineTest {
 protected:
  void expect_sample(const std::string& name) const {
    const Source source = load_file(get_path(name));
    EXPECT_EQ(source.bytes, embedded_grammar);
    EXPECT_EQ(source.export_options, (OptionMap{{"size", "30x20"}}));
  }

  void expect_sample_in_svg(const std::string& text) const {
    SCOPED_TRACE(text.substr(0, 400));
    write_file(get_path("a.svg"), text);
    expect_sample("a.svg");
  }
};

TEST_F(MetadataReaderTest, ReadsEveryTextChunkTypeAfterImageData) {
  for (const int compression : {PNG_TEXT_COMPRESSION_NONE, PNG_TEXT_COMPRESSION_zTXt,
                                PNG_ITXT_COMPRESSION_NONE, PNG_ITXT_COMPRESSION_zTXt}) {
    for (const int interlace : {PNG_INTERLACE_NONE, PNG_INTERLACE_ADAM7}) {
      write_png_with_trailing_text(get_path("a.png"), 21, compression, interlace);
      expect_sample("a.png");
    }
  }
}

TEST_F(MetadataReaderTest, ReadsMetadataAtOffsetBeyondGrammarSizeLimit) {
  write_png_with_trailing_text(get_path("a.png"), 4500, PNG_TEXT_COMPRESSION_NONE, PNG_INTERLACE_NONE);
  ASSERT_GT(file_size(get_path("a.png")), max_grammar_bytes + (1 << 20));
  expect_sample("a.png");
  expect_sample_in_svg("<svg>" + std::string(max_grammar_bytes + (1 << 20), ' ') +
                       format_metadata_element(encode_sample()) + "</svg>");
}

TEST_F(MetadataReaderTest, FindsElementByNamespace) {
  for (
      const char* svg_template :
      {R"(<ns0:svg xmlns:ns0="http://www.w3.org/2000/svg" xmlns:ns1="urn:frond:grammar"><ns1:grammar>{}</ns1:grammar>)",
       R"(<svg><metadata><grammar id='a>b' xmlns='urn:frond:grammar'>{}</grammar>)",
       R"(<!DOCTYPE svg [<!ENTITY ns "urn:frond:grammar">]><svg xmlns:a="&ns;"><a:grammar>{}</a:grammar>)",
       R"(<svg><!-- <frond:grammar> --><frond:grammar xmlns:frond="urn:other">x</frond:grammar>)"
       R"(<grammar xmlns="urn:frond:grammar">{}</grammar>)"})
    expect_sample_in_svg(fmt::format(fmt::runtime(svg_template), encode_sample()));
}

TEST_F(MetadataReaderTest, ReadsEscapedSplitOrWrappedText) {
  const std::string encoded = encode_sample();
  std::string character_references;
  std::string wrapped;
  for (const char byte : encoded) {
    character_references += byte == '"' ? "&quot;" : fmt::format("&#x{:x};", int{byte});
    wrapped += byte == ' ' ? "\r\n\t  " : std::string(1, byte);
  }
  for (const std::string& text :
       {character_references, "\n  " + wrapped + "\n", "<![CDATA[" + encoded + "]]>",
        encoded.substr(0, 20) + "<!-- note -->" + encoded.substr(20)})
    expect_sample_in_svg("<svg>" + format_metadata_element(text) + "</svg>");
}

TEST_F(MetadataReaderTest, ReadsSvgInOtherEncodings) {
  write_file(get_path("a.svg"), "<svg><title>\xc2\xa7 \xe6\x9c\xa8</title>" +
                                    format_metadata_element(encode_sample()) + "</svg>");
  for (const char* encoding : {"UTF-16", "UTF-16BE", "ISO-8859-1", "windows-1252", "Shift_JIS"}) {
    SCOPED_TRACE(encoding);
    expect_success(fmt::format("xmllint --format --encode {} a.svg >b.svg", encoding));
    expect_sample("b.svg");
  }
  write_file(get_path("c.svg"), "<?xml version='1.0' encoding='KOI8-R'?><svg>" +
                                    format_metadata_element("{\"grammar\":\"axiom: \xc6\",\"options\":{}}"));
  expect_failure("frond check c.svg", 1, "save it as UTF-8");
}

TEST_F(MetadataReaderTest, ReportsMalformedXmlWithLineNumber) {
  write_file(get_path("a.svg"), "<svg>\n<g></svg>" + format_metadata_element(encode_sample()));
  expect_failure("frond check a.svg", 1, "the image 'a.svg' is corrupt: line 2: mismatched tag");
}

TEST_F(MetadataReaderTest, ReadsImagesExportedByFirstRelease) {
  expect_success("cp '" FROND_SOURCE_DIR "'/tests/released/embedded.* .");
  const Source png = load_file(get_path("embedded.png"));
  EXPECT_EQ(
      png.bytes,
      "# Stochastic weeds\n# Prusinkiewicz and Lindenmayer, The Algorithmic Beauty of Plants, figure 1.27. "
      "Five plants grow from the same rules.\ngenerations: 5\nangle: 25.7\nseed: 7\nwidest: 0.4%\n"
      "colour by: depth\npalette: #23401f #3f7a2c #9aa52c #d08a1e\n"
      "axiom: [+(24)f(12)F] [+(12)f(12)F] [f(12)F] [-(12)f(12)F] [-(24)f(12)F]\n"
      "F -> F[+F]F[-F]F : 0.33\nF -> F[+F]F      : 0.33\nF -> F[-F]F      : 0.34\n");
  EXPECT_EQ(png.export_options, (OptionMap{{"size", "200x150"}}));
  const Source svg = load_file(get_path("embedded.svg"));
  EXPECT_EQ(
      svg.bytes,
      "# Quadratic Koch island\n# Prusinkiewicz and Lindenmayer, The Algorithmic Beauty of Plants, figure "
      "1.6.\ngenerations: 1\nangle: 90\ncolour by: position\npalette: #12355b #1b8a8f #6a3d9a #12355b\n"
      "widest: 0.4%\naxiom: F-F-F-F\nF -> F-F+F+FF-F-F+F\n");
  EXPECT_EQ(
      svg.export_options,
      (OptionMap{{"dpi", "300"}, {"margin", "10mm"}, {"page", "148x210mm"}, {"pens", "1"}, {"plotter", ""}}));
  EXPECT_THAT(
      get_stdout("frond export embedded.svg -o -"),
      testing::AllOf(HasSubstr(R"(width="148mm" height="210mm")"), HasSubstr(R"(label="1 #315380")")));
  expect_success("frond export embedded.png -o again.png");
  EXPECT_TRUE(check_images_similar(read_png(get_path("again.png")), read_png(get_path("embedded.png"))));
}

}  // namespace
}  // namespace frond
