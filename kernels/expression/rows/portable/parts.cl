// How the groups that hold a row pass their totals round. Every team gives total_of_part its own,
// and its lane p gets that of part p; the lanes past those get the identity.
#include "kernels/expression/rows/portable/team.cl"

#if PARTS > 1 && FOLDS > 0
#if CLUSTER  // On Hopper they are a cluster, and write into each other's shared memory.

typedef struct {
  uint part;
} Exchange;

INLINE Exchange open_exchange(ulong* mail, ulong row, uint part) {
  asm volatile("barrier.cluster.arrive.relaxed;");
  return {part};
}

INLINE real total_of_part(Exchange exchange, int fold, real total) {
  __shared__ real inboxes[FOLDS][TEAMS][PARTS];
  real* inbox = inboxes[fold][own_team()];
  if (fold == 0) asm volatile("barrier.cluster.wait;");  // all have started
  const uint other = own_lane();
  if (other < PARTS) *(real*)__cluster_map_shared_rank(inbox + exchange.part, other) = total;
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
  return other < PARTS ? inbox[other] : identity(fold);
}

#else  // Otherwise each posts its total in global memory, and waits for the others'.

// A letter is 32 bits of a total under a stamp that counts the launches. One store carries both,
// so it needs no fence, and nothing has to be cleared. The wait ends because NVIDIA's GPUs start
// groups in order, and the host asks for fewer parts than can run at once.
#define LETTERS (sizeof(real) / 4)

typedef struct {
  volatile __global ulong* mail;  // this row's: [part][fold][letter]
  uint part;
  uint stamp;
} Exchange;

// A part's letters lie together, so reading its stamp brings the later folds' into L2 as well.
INLINE volatile __global ulong* mailbox(Exchange exchange, uint part, int fold) {
  return exchange.mail + (part * FOLDS + fold) * LETTERS;
}

INLINE Exchange open_exchange(__global ulong* mail, ulong row, uint part) {
  Exchange exchange = {mail + row * FOLDS * LETTERS * PARTS, part};
  exchange.stamp = (uint)(*mailbox(exchange, part, 0) >> 32) + 1;
  return exchange;
}

INLINE real total_of_part(Exchange exchange, int fold, real total) {
  // Only the last part writes a row's one value, so the others need not wait for it.
  const bool waits = !ONE_VALUE_A_ROW || pass_of(fold) + 1 < PASSES || exchange.part == PARTS - 1;
  union {
    real value;
    uint words[LETTERS];
  } own = {total}, other = {identity(fold)};
  UNROLLED for (int i = 0; i < LETTERS; ++i) {
    if (own_lane() == 0)
      mailbox(exchange, exchange.part, fold)[i] = (ulong)exchange.stamp << 32 | own.words[i];
    if (!waits || own_lane() >= PARTS) continue;
    ulong letter;
    do letter = mailbox(exchange, own_lane(), fold)[i];
    while ((uint)(letter >> 32) != exchange.stamp);
    other.words[i] = (uint)letter;
  }
  return other.value;
}

#endif
#endif
