// long_overlaps: the equivalent of overlaps.cl for predecessors too long for its state. One work-item per
// symbol reads `choices` and writes `resolved`. A match that no earlier match overlaps always wins, and its
// work-item resolves the chain of overlapping matches that starts there.

// The position past the last symbol that the production selected at `position` would consume.
ulong get_match_end(ulong position, global const PackedProduction* productions, global const ushort* choices,
                    uint erase_key) {
  const uint choice = choices[position];
  return position + 1 + (choice > erase_key ? productions[choice - erase_key - 1].tail_size : 0);
}

// A long chain appends its remainder to `unfinished` for the next launch. `count` is the size of `chains` or,
// if that is null, of the word.
KERNEL resolve_long_overlaps(global const PackedProduction* productions, global const ushort* choices,
                             ulong count, uint erase_key, uint max_tail_size,
                             global const OverlapChain* chains, global ushort* restrict resolved,
                             global OverlapChain* unfinished, global uint* unfinished_count) {
  const ulong first = get_global_id(0);
  if (first >= count) return;
  OverlapChain chain = {first, first, first + 1};
  if (chains) chain = chains[first];
  for (ulong before = first - min(first, (ulong)max_tail_size); !chains && before < first; ++before) {
    if (get_match_end(before, productions, choices, erase_key) > first) return;
  }
  for (uint steps = 0; chain.position < chain.end && steps < max_chain_steps; ++steps, ++chain.position) {
    const ulong end = get_match_end(chain.position, productions, choices, erase_key);
    resolved[chain.position] = chain.position < chain.consumed_end ? erase_key : choices[chain.position];
    if (chain.position >= chain.consumed_end) chain.consumed_end = end;
    chain.end = max(chain.end, end);
  }
  if (chain.position < chain.end) unfinished[atomic_inc(unfinished_count)] = chain;
}
