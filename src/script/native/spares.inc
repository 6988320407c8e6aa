/* Small blocks that Lua has freed are kept for it to use again. Its collector frees thousands at once, which is more
 * than the C library keeps at hand. */

#if defined(__SANITIZE_ADDRESS__)
#define MOST_SPARE_BYTES 0
#else
#define MOST_SPARE_BYTES (1 << 20)
#endif

/* A block of a grade has 16 bytes for each, and 8 more: the sizes that malloc gives without waste. */
static inline size_t grade_of(size_t size) { return MOST_SPARE_BYTES > 0 ? (sizeof(rd_Tag) + size + 7) / 16 : RD_GRADES; }

static inline rd_Tag *take_block(rd_Spares *spares, size_t size) {
  size_t grade = grade_of(size);
  if (grade >= RD_GRADES) return malloc(sizeof(rd_Tag) + size);
  rd_Tag *block = spares->first[grade];
  if (!block) return malloc(16 * grade + 8);
  spares->first[grade] = block->next_spare;
  spares->bytes -= 16 * grade;
#if defined(__GNUC__)
  __builtin_prefetch(block->next_spare);
#endif
  return block;
}

static inline void give_block(rd_Spares *spares, rd_Tag *block, size_t size) {
  size_t grade = grade_of(size);
  if (grade >= RD_GRADES || spares->bytes >= MOST_SPARE_BYTES) {
    free(block);
    return;
  }
  block->next_spare = spares->first[grade];
  spares->first[grade] = block;
  spares->bytes += 16 * grade;
}

/* As realloc, for a block that has a tag before its bytes. */
static inline rd_Tag *resize_block(rd_Spares *spares, rd_Tag *block, size_t old_size, size_t size) {
  if (!block) return take_block(spares, size);
  if (grade_of(size) >= RD_GRADES) return realloc(block, sizeof(rd_Tag) + size);
  rd_Tag *moved = take_block(spares, size);
  if (!moved) return NULL;
  memcpy(moved, block, sizeof(rd_Tag) + (size < old_size ? size : old_size));
  give_block(spares, block, old_size);
  return moved;
}

void rd_free_spares(rd_Spares *spares) {
  for (int grade = 0; grade < RD_GRADES; grade++) {
    for (rd_Tag *block; (block = spares->first[grade]); free(block)) spares->first[grade] = block->next_spare;
  }
}
