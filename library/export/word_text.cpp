#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "language/grammar/word_format.hpp"
#include "library/scene/scene.hpp"
#include "render/export/host_pipeline.hpp"

namespace frond {
namespace {

// The device writes the text, as one more fused rewrite.
void write_d0l_word(DeviceContext& device, const Grammar& grammar, DerivationOptions options,
                    const ByteSink& sink) {
  constexpr std::uint64_t block_size = std::uint64_t{1} << 20;
  HostPipeline<std::string> pipeline{{StageOrder::sequential, sink}};
  options.is_text = true;
  Derivation(device, grammar).stream_word(options, [&](const Word& text, bool /*is_last*/) {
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

// With `options.is_incremental`, writes each generation up to the requested one.
void write_words(DeviceContext& device, const Grammar& grammar, DerivationOptions options,
                 const ByteSink& sink) {
  const std::uint32_t stride = get_parameter_stride(grammar);
  const auto format_block = [&](WordBlock& block) {
    block.text.clear();
    append_word_text(block.text, grammar, block.symbols, block.parameters, stride);
    if (block.ends_line) block.text += '\n';
  };
  HostPipeline<WordBlock> pipeline{
      {StageOrder::parallel, format_block},
      {StageOrder::sequential, [&](const WordBlock& block) { sink(block.text); }}};
  // `read_block` fills the block's symbols and parameters, from the given position on.
  const auto submit_blocks = [&](std::uint64_t size, bool is_last, const auto& read_block) {
    const std::uint64_t block_size = (std::uint64_t{1} << 20) / (1 + sizeof(float) * stride);
    for (std::uint64_t offset = 0; offset == 0 || offset < size; offset += block_size) {
      WordBlock& block = pipeline.acquire_batch();
      block.symbols.resize(std::min(block_size, size - offset));
      block.parameters.resize(block.symbols.size() * stride);
      block.ends_line = is_last && offset + block_size >= size;
      read_block(offset, block);
      pipeline.submit_batch();
    }
  };
  const auto submit_slice = [&](const Word& word, bool is_last) {
    submit_blocks(word.size(), is_last, [&](std::uint64_t offset, WordBlock& block) {
      device.read(word.symbols, offset, std::span(block.symbols));
      device.read(word.parameters, offset * stride, std::span(block.parameters));
    });
  };
  const auto submit_host_word = [&](const HostWord& word) {
    submit_blocks(word.size(), true, [&](std::uint64_t offset, WordBlock& block) {
      std::copy_n(word.symbols.data() + offset, block.symbols.size(), block.symbols.begin());
      std::copy_n(word.parameters.data() + offset * stride, block.parameters.size(),
                  block.parameters.begin());
    });
  };
  try {
    Derivation derivation(device, grammar);
    const Generation last_generation = options.generation;
    if (options.is_incremental) {
      require_symbol_limit(grammar, options);
      options.generation = 0;
    }
    for (; options.generation <= last_generation; ++options.generation)
      derivation.stream_word(options, submit_slice, submit_host_word);
  } catch (const GrammarError&) {
    pipeline.finish();  // the generations before an error help to diagnose it
    throw;
  }
  pipeline.finish();
}

}  // namespace

void write_word(const Device& device, const Model& model, const WordOptions& options, const ByteSink& sink,
                const ProgressCallback& on_progress) {
  DeviceContext& context = *device.get_context();
  const ProgressScope progress(context, on_progress);
  const Model resolved = resolve_generations(device, model);
  const DerivationOptions derivation_options{.generation = resolved.generations,
                                             .is_interpreted = options.is_interpreted,
                                             .is_incremental = options.includes_earlier_generations};
  run_with_source_errors(resolved, [&] {
    const bool is_fused = is_d0l(*model.grammar) && !options.includes_earlier_generations;
    (is_fused ? write_d0l_word : write_words)(context, *model.grammar, derivation_options, sink);
  });
}

}  // namespace frond
