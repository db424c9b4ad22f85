// Heat spreads through a plate whose rows are shared out among the ranks. heat.yaml says how to record it.
#include <mpi.h>
#include <stdlib.h>

enum { rows = 16, columns = 32768, sweeps = 4 };

typedef double Row[columns];

// Rows 0 and rows + 1 are copies of the neighbours' edges.
static void exchange_edges(Row* plate, int above, int below) {
  MPI_Request requests[4];
  MPI_Irecv(plate[0], columns, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Irecv(plate[rows + 1], columns, MPI_DOUBLE, below, 1, MPI_COMM_WORLD, &requests[1]);
  MPI_Isend(plate[rows], columns, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[2]);
  MPI_Isend(plate[1], columns, MPI_DOUBLE, above, 1, MPI_COMM_WORLD, &requests[3]);
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
}

// Returns the sum of the squared changes.
static double relax(Row* plate) {
  double change = 0;
  for (int i = 1; i <= rows; ++i) {
    for (int j = 1; j < columns - 1; ++j) {
      const double step = (plate[i - 1][j] + plate[i + 1][j] + plate[i][j - 1] + plate[i][j + 1]) / 4 - plate[i][j];
      plate[i][j] += step;
      change += step * step;
    }
  }
  return change;
}

int main(int argc, char** argv) {
  Row* plate = malloc((rows + 2) * sizeof(Row));
  for (int i = 0; i < rows + 2; ++i)
    for (int j = 0; j < columns; ++j) plate[i][j] = j == 0 ? 100 : 20;

  int rank = 0;
  int ranks = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    exchange_edges(plate, (rank + ranks - 1) % ranks, (rank + 1) % ranks);
    double change = relax(plate);
    MPI_Allreduce(MPI_IN_PLACE, &change, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  }
  MPI_Finalize();
  free(plate);
  return 0;
}
