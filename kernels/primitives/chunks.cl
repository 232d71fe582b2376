// chunks: the layout that chunk_analysis.cl and bracket_scan.cl share.

// The rows of `summaries`. Each has one entry per chunk and one for the total, and is scanned after
// analyse_chunks.
enum { depth_row, slot_row, output_row };

ulong get_summary_index(ChunkLayout chunks, uint row, uint chunk) {
  return row * (chunks.count + 1ul) + chunk;
}

ulong get_chunk_start(ChunkLayout chunks, uint chunk) { return (ulong)chunk * chunks.size; }

uint get_chunk_length(ChunkLayout chunks, uint chunk) {
  return (uint)min((ulong)chunks.size, chunks.word_size - get_chunk_start(chunks, chunk));
}
