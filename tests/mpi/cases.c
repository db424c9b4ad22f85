// Small MPI programs, each of which uses one part of MPI. The arguments name those to run. They need 4 ranks or more.

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

enum { many = 100000, most_ranks = 16 };

static double* out;
static double* in;
static int rank;
static int ranks;
static int next;
static int previous;
static int above;  // These two are MPI_PROC_NULL at the ends.
static int below;
static int counts[most_ranks];
static int starts[most_ranks];
static MPI_Request requests[most_ranks];

static void compute(double milliseconds) {
#ifdef SMPI_H
  smpi_execute_flops(1e6 * milliseconds);
#else
  for (const double start = MPI_Wtime(); MPI_Wtime() < start + milliseconds / 1e3;) continue;
#endif
}

static MPI_Comm groups_of(int size) {
  MPI_Comm group;
  MPI_Comm_split(MPI_COMM_WORLD, rank / size, -rank, &group);
  return group;
}

static void start_ring(void) {
  MPI_Irecv(in, many, MPI_DOUBLE, previous, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Isend(out, many, MPI_DOUBLE, next, 0, MPI_COMM_WORLD, &requests[1]);
}

static void halo(void) {
  for (int step = 0; step < 3; ++step) {
    MPI_Irecv(in, many, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Irecv(in + many, many, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Isend(out, many, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[2]);
    MPI_Isend(out, many, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[3]);
    MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
    compute(1);
  }
}

static void open_ends(void) {
  for (int step = 0; step < 3; ++step) {
    MPI_Sendrecv(out, many, MPI_DOUBLE, above, 3, in, many, MPI_DOUBLE, below, 3, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv_replace(in, many, MPI_DOUBLE, below, 4, above, 4, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    compute(0.01);
  }
}

static void row_all_to_all(void) { MPI_Alltoall(out, many, MPI_DOUBLE, in, many, MPI_DOUBLE, groups_of(4)); }

static void pair_all_gather(void) {
  MPI_Allgatherv(out, many, MPI_DOUBLE, in, counts, starts, MPI_DOUBLE, groups_of(2));
}

static void alone(void) {
  MPI_Allreduce(out, in, many, MPI_DOUBLE, MPI_SUM, MPI_COMM_SELF);
  compute(0.1);
}

static void grid(void) {
  const int lengths[] = {ranks / 2, 2};
  const int is_periodic[] = {0, 0};
  const int keeps[][2] = {{1, 0}, {0, 1}};
  MPI_Comm whole;
  MPI_Cart_create(MPI_COMM_WORLD, 2, lengths, is_periodic, 0, &whole);
  for (int axis = 0; axis < 2; ++axis) {
    MPI_Comm line;
    MPI_Cart_sub(whole, keeps[axis], &line);
    MPI_Bcast(out, many, MPI_DOUBLE, 1, line);
    MPI_Reduce(out, in, many, MPI_DOUBLE, MPI_SUM, 1, line);
    MPI_Comm_free(&line);
  }
}

/// Messages on two communicators with the same members pass each other.
static void twins(void) {
  MPI_Comm twin;
  MPI_Comm_dup(MPI_COMM_WORLD, &twin);
  if (rank == 0) {
    MPI_Isend(out, 5 * many / 2, MPI_DOUBLE, 1, 0, twin, &requests[0]);
    MPI_Send(out, 1, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
  } else if (rank == 1) {
    MPI_Recv(in, 1, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    compute(1);
    MPI_Recv(in, 5 * many / 2, MPI_DOUBLE, 0, 0, twin, MPI_STATUS_IGNORE);
  }
}

static void wait_some(void) {
  for (int step = 0; step < 10; ++step) {
    start_ring();
    int indices[2];
    for (int left = 2, done = 0; left > 0; left -= done) MPI_Waitsome(2, requests, &done, indices, MPI_STATUSES_IGNORE);
    compute(1);
  }
}

/// Rank 0 works on each message as it comes.
static void wait_any(void) {
  if (rank > 0) {
    compute(2 * (ranks - rank));
    MPI_Send(out, many, MPI_DOUBLE, 0, rank, MPI_COMM_WORLD);
    return;
  }
  for (int peer = 1; peer < ranks; ++peer)
    MPI_Irecv(in + starts[peer], many, MPI_DOUBLE, peer, peer, MPI_COMM_WORLD, &requests[peer - 1]);
  for (int peer = 1, index = 0; peer < ranks; ++peer) {
    MPI_Waitany(ranks - 1, requests, &index, MPI_STATUS_IGNORE);
    compute(1);
  }
}

static void polling(void) {
  start_ring();
  for (int is_done = 0; !is_done;) MPI_Test(&requests[0], &is_done, MPI_STATUS_IGNORE);
  compute(3);
  MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
}

static void persistent(void) {
  MPI_Recv_init(in, many, MPI_DOUBLE, previous, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Send_init(out, many, MPI_DOUBLE, next, 0, MPI_COMM_WORLD, &requests[1]);
  for (int step = 0; step < 4; ++step) {
    MPI_Startall(2, requests);
    compute(0.3);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
}

static void wildcard(void) {
  MPI_Irecv(in, many, MPI_DOUBLE, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &requests[0]);
  MPI_Ssend(out, many, MPI_DOUBLE, next, 7, MPI_COMM_WORLD);
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
  MPI_Barrier(MPI_COMM_WORLD);
}

static void probe(void) {
  if (rank == 0) {
    compute(2);
    MPI_Send(out, many, MPI_DOUBLE, 1, 9, MPI_COMM_WORLD);
  } else if (rank == 1) {
    MPI_Status status;
    MPI_Probe(MPI_ANY_SOURCE, 9, MPI_COMM_WORLD, &status);
    MPI_Recv(in, many, MPI_DOUBLE, status.MPI_SOURCE, 9, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    compute(2);
  }
}

static void cancel(void) {
  MPI_Irecv(in, 1, MPI_DOUBLE, previous, 11, MPI_COMM_WORLD, &requests[0]);
  compute(1);
  MPI_Cancel(&requests[0]);
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
}

static void strided(void) {
  MPI_Datatype column;
  MPI_Type_vector(many / 2, 1, 2, MPI_DOUBLE, &column);
  MPI_Type_commit(&column);
  MPI_Sendrecv(out, 3, column, next, 0, in, 3, column, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Type_free(&column);
}

static void rooted(void) {
  const int is_root = rank == 2;
  MPI_Gather(out, many, MPI_INT, is_root ? in : NULL, is_root ? many : 0, is_root ? MPI_INT : MPI_DATATYPE_NULL, 2,
             MPI_COMM_WORLD);
  MPI_Scatterv(out, counts, starts, MPI_DOUBLE, in, many, MPI_DOUBLE, 2, MPI_COMM_WORLD);
}

static void overlap(void) {
  MPI_Ialltoall(out, many, MPI_DOUBLE, in, many, MPI_DOUBLE, MPI_COMM_WORLD, &requests[0]);
  compute(1);
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
  compute(1);
}

static void in_place(void) { MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, many, MPI_DOUBLE, MPI_COMM_WORLD); }

static void one_sided(void) {
  MPI_Win window;
  MPI_Win_create(in, 8, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
}

#if MPI_VERSION >= 4
static void persistent_collective(void) {
  MPI_Bcast_init(out, many, MPI_DOUBLE, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
  for (int step = 0; step < 2; ++step) {
    MPI_Start(&requests[0]);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
  }
  MPI_Request_free(&requests[0]);
}
#endif

#define CASE(name) {#name, name}
static const struct {
  const char* name;
  void (*run)(void);
} cases[] = {
#if MPI_VERSION >= 4
    CASE(persistent_collective),
#endif
    CASE(halo),
    CASE(open_ends),
    CASE(row_all_to_all),
    CASE(pair_all_gather),
    CASE(alone),
    CASE(grid),
    CASE(twins),
    CASE(wait_some),
    CASE(wait_any),
    CASE(polling),
    CASE(persistent),
    CASE(wildcard),
    CASE(probe),
    CASE(cancel),
    CASE(strided),
    CASE(rooted),
    CASE(overlap),
    CASE(in_place),
    CASE(one_sided)};

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  next = (rank + 1) % ranks;
  previous = (rank + ranks - 1) % ranks;
  above = next == 0 ? MPI_PROC_NULL : next;
  below = rank == 0 ? MPI_PROC_NULL : previous;
  out = calloc((size_t)ranks * many, sizeof(double));
  in = calloc((size_t)ranks * many, sizeof(double));
  for (int peer = 0; peer < ranks; ++peer) {
    counts[peer] = many;
    starts[peer] = peer * many;
  }
  for (int argument = 1; argument < argc; ++argument)
    for (size_t index = 0; index < sizeof cases / sizeof *cases; ++index)
      if (strcmp(argv[argument], cases[index].name) == 0) cases[index].run();
  free(out);
  free(in);
  return MPI_Finalize();
}
