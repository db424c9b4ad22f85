// Records what an MPI program sends, waits for and computes, for weft to replay. It stands between the program and its
// MPI library by the profiling interface. Each rank writes `rank-N.calls` into the folder that WEFT_RECORD names.
// `weft record` compiles and loads it. docs/guide/mpi.md has the format.

// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-reserved-identifier, readability-identifier-naming)
// The program links to the functions here by their assembler names, and in C a comparison is an int.
// NOLINTBEGIN(misc-use-internal-linkage, readability-implicit-bool-conversion)
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <mpi.h>
#include <search.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

// SimGrid would count the recorder's memory as the program's.
#undef calloc
#undef free

/// A loop that polls spends this little between its calls. That time is waiting, and no computing.
static const double longest_spin = 1e-6;

typedef struct Communicator {
  uintptr_t handle;
  int number;
  int size;
  int rank;
  long long collectives;
} Communicator;

typedef struct Request {
  struct Request* next;
  long long number;  ///< 0 unless it has been started, and has a line.
  char* call;        ///< Of a persistent request: the line for each start.
  bool has_wildcard;
  bool may_be_cancelled;
} Request;

/// The requests with one handle, the oldest first. A library may give all that end at once the same handle.
typedef struct Handle {
  uintptr_t handle;
  Request* first;
  Request* last;
} Handle;

static FILE* file;
static bool allows_threads;
static atomic_bool has_other_threads;
static bool has_unsupported;
static bool is_in_call;
static bool has_polled;
static double last_return;
static double computing;  ///< Since the last line.
static void* communicators;
static int communicator_count;
static void* handles;
static long long request_count;
static MPI_Group world;

// The call at hand.
static FILE* call;
static char* call_text;
static size_t call_length;
static bool has_wildcard;
static MPI_Request* awaited;
static MPI_Status* own_statuses;
static int awaited_room;

static void* checked(void* memory) {
  if (memory == NULL) {
    perror("weft's recorder");
    abort();
  }
  return memory;
}

static void* zeroed(int count, size_t size) { return checked(calloc((size_t)count, size)); }

/// Both trees hold structs that start with a handle.
static int compare_handles(const void* a, const void* b) {
  const uintptr_t first = *(const uintptr_t*)a;
  const uintptr_t second = *(const uintptr_t*)b;
  return (first > second) - (first < second);
}

static void* find(void** tree, uintptr_t handle) {
  void** found = (void**)tfind(&handle, tree, compare_handles);
  return found == NULL ? NULL : *found;
}

static void forget(void** tree, uintptr_t handle) {
  void* entry = find(tree, handle);
  tdelete(&handle, tree, compare_handles);
  free(entry);
}

// Time.

/// Whether the call is the program's own, and is to be recorded.
static bool enter(void) {
  int is_main = 1;
  if (allows_threads) PMPI_Is_thread_main(&is_main);
  if (!is_main) has_other_threads = true;
  if (!is_main || file == NULL || is_in_call) return false;
  const double gap = PMPI_Wtime() - last_return;
  if (gap > (has_polled ? longest_spin : 0)) computing += gap;
  has_polled = has_wildcard = false;
  is_in_call = true;
  return true;
}

static void leave(void) {
  is_in_call = false;
  last_return = PMPI_Wtime();
}

static FILE* new_line(void) {
  fprintf(file, "%lld ", (long long)(computing * 1e9));
  computing = 0;
  return file;
}

static void unsupported(const char* name) {
  if (has_unsupported) return;
  has_unsupported = true;
  fprintf(new_line(), "unsupported %s\n", name);
}

// Communicators.

/// `members` has the same ranks. They are written as runs of a first rank, a count and a stride.
static Communicator* add_communicator(MPI_Comm handle, MPI_Comm members) {
  forget(&communicators, (uintptr_t)handle);
  Communicator* added = zeroed(1, sizeof(Communicator));
  *added = (Communicator){.handle = (uintptr_t)handle, .number = communicator_count++};
  checked(tsearch(added, &communicators, compare_handles));
  PMPI_Comm_size(members, &added->size);
  PMPI_Comm_rank(members, &added->rank);

  const int size = added->size;
  int* own = zeroed(size, sizeof(int));
  int* ranks = zeroed(size, sizeof(int));
  for (int rank = 0; rank < size; ++rank) own[rank] = rank;
  MPI_Group group;
  PMPI_Comm_group(members, &group);
  PMPI_Group_translate_ranks(group, size, own, world, ranks);
  PMPI_Group_free(&group);
  fprintf(new_line(), "communicator %d", added->number);
  for (int first = 0, end = 0; first < size; first = end) {
    const int stride = first + 1 < size ? ranks[first + 1] - ranks[first] : 1;
    for (end = first + 1; end < size && ranks[end] - ranks[end - 1] == stride;) ++end;
    fprintf(file, " %d %d %d", ranks[first], end - first, stride);
  }
  fputc('\n', file);
  free(own);
  free(ranks);
  return added;
}

static Communicator* communicator(MPI_Comm handle) {
  Communicator* found = find(&communicators, (uintptr_t)handle);
  if (found != NULL) return found;
  unsupported("MPI-on-a-communicator-of-unknown-origin");
  return add_communicator(handle, MPI_COMM_SELF);
}

// The text of a call. It stays empty for one with MPI_PROC_NULL.

static long long bytes(int count, MPI_Datatype type) {
  MPI_Count size = 0;
  if (count > 0) PMPI_Type_size_x(type, &size);
  return count * (long long)size;
}

static void describe_send(const char* name, MPI_Comm comm, int peer, int tag, long long size) {
  if (peer != MPI_PROC_NULL) fprintf(call, "%s %d %d %d %lld", name, communicator(comm)->number, peer, tag, size);
}

static void describe_receive(const char* name, MPI_Comm comm, int peer, int tag) {
  if (peer == MPI_PROC_NULL) return;
  has_wildcard = peer == MPI_ANY_SOURCE || tag == MPI_ANY_TAG;
  fprintf(call, "%s %d %d %d", name, communicator(comm)->number, peer == MPI_ANY_SOURCE ? -1 : peer,
          tag == MPI_ANY_TAG ? -1 : tag);
}

static void describe_received(const char* name, MPI_Comm comm, int peer, const MPI_Status* status) {
  if (peer != MPI_PROC_NULL) describe_receive(name, comm, status->MPI_SOURCE, status->MPI_TAG);
}

/// What a rank sends or receives in a collective: one count for all ranks, or one for each.
typedef struct Sizes {
  int count;
  const int* counts;
  MPI_Datatype type;
  const MPI_Datatype* types;
} Sizes;

static Sizes nothing(void) { return (Sizes){.count = 0}; }
static Sizes each(int count, MPI_Datatype type) { return (Sizes){.count = count, .type = type}; }
static Sizes by_rank(const int* counts, MPI_Datatype type) { return (Sizes){.counts = counts, .type = type}; }
static Sizes by_type(const int* counts, const MPI_Datatype* types) { return (Sizes){.counts = counts, .types = types}; }

static void describe_sizes(Sizes sizes, int ranks) {
  if (sizes.counts == NULL) {
    fprintf(call, " 1 %lld", bytes(sizes.count, sizes.type));
    return;
  }
  fprintf(call, " %d", ranks);
  for (int rank = 0; rank < ranks; ++rank)
    fprintf(call, " %lld", bytes(sizes.counts[rank], sizes.types != NULL ? sizes.types[rank] : sizes.type));
}

static void describe_collective(const char* name, MPI_Comm comm, int root, Sizes sent, Sizes received) {
  Communicator* among = communicator(comm);
  fprintf(call, "%s %d %lld %d", name, among->number, among->collectives++, root);
  describe_sizes(sent, among->size);
  describe_sizes(received, among->size);
}

static void describe_barrier(MPI_Comm comm) { describe_collective("barrier", comm, 0, nothing(), nothing()); }

static void describe_alike(const char* name, MPI_Comm comm, int root, Sizes sizes) {
  describe_collective(name, comm, root, sizes, sizes);
}

/// Of a gather or a scatter, only the arguments for one way are valid on a rank.
static void describe_rooted(const char* name, MPI_Comm comm, int root, Sizes sent, Sizes received) {
  const bool receives = (communicator(comm)->rank == root) == (strcmp(name, "gather") == 0);
  describe_collective(name, comm, root, receives ? nothing() : sent, receives ? received : nothing());
}

/// Takes the text that has been described. It is valid until the next description.
static const char* described(void) {
  fputc('\0', call);
  fflush(call);
  fseek(call, 0, SEEK_SET);
  return call_text;
}

// Requests.

static void write_blocking(void) {
  const char* text = described();
  if (*text != '\0') fprintf(new_line(), "%s\n", text);
}

/// Returns the request's number.
static long long write_start(const char* text) {
  if (*text == '\0') return 0;
  fprintf(new_line(), "start %lld %s\n", ++request_count, text);
  return request_count;
}

static void add_request(MPI_Request request, bool is_persistent) {
  const char* text = described();
  const long long number = is_persistent ? 0 : write_start(text);
  if (request == MPI_REQUEST_NULL) return;
  Request* added = zeroed(1, sizeof(Request));
  *added =
      (Request){.number = number, .call = is_persistent ? checked(strdup(text)) : NULL, .has_wildcard = has_wildcard};
  Handle* handle = find(&handles, (uintptr_t)request);
  if (handle != NULL) {
    handle->last = handle->last->next = added;
    return;
  }
  handle = zeroed(1, sizeof(Handle));
  *handle = (Handle){(uintptr_t)request, added, added};
  checked(tsearch(handle, &handles, compare_handles));
}

static Request* oldest(MPI_Request request) {
  const Handle* handle = find(&handles, (uintptr_t)request);
  return handle == NULL ? NULL : handle->first;
}

static void remove_oldest(MPI_Request request) {
  Handle* handle = find(&handles, (uintptr_t)request);
  Request* removed = handle->first;
  handle->first = removed->next;
  free(removed->call);
  free(removed);
  if (handle->first == NULL) forget(&handles, (uintptr_t)request);
}

/// Keeps the handles, which the call may clear. Returns statuses that it will fill in.
static MPI_Status* await(int count, const MPI_Request* requests, MPI_Status* statuses, bool ignores_them) {
  if (count >= awaited_room) {
    free((void*)awaited);
    free(own_statuses);
    awaited_room = 2 * count + 1;
    awaited = (MPI_Request*)zeroed(awaited_room, sizeof(MPI_Request));
    own_statuses = zeroed(awaited_room, sizeof(MPI_Status));
  }
  for (int index = 0; index < count; ++index) awaited[index] = requests[index];
  return ignores_them ? own_statuses : statuses;
}

static MPI_Status* await_one(int count, const MPI_Request* requests, MPI_Status* status) {
  return await(count, requests, status, status == MPI_STATUS_IGNORE);
}

static MPI_Status* await_many(int count, const MPI_Request* requests, MPI_Status* statuses) {
  return await(count, requests, statuses, statuses == MPI_STATUSES_IGNORE);
}

static void write_end(Request* request, const MPI_Status* status) {
  if (request == NULL || request->number == 0) return;
  int is_cancelled = 0;
  if (request->may_be_cancelled) PMPI_Test_cancelled(status, &is_cancelled);
  fprintf(new_line(), "%s %lld", is_cancelled ? "cancelled" : "wait", request->number);
  if (request->has_wildcard && !is_cancelled) fprintf(file, " %d %d", status->MPI_SOURCE, status->MPI_TAG);
  fputc('\n', file);
  request->number = 0;
}

/// `indices` are into the awaited requests. Without them, these are the first `count`.
static void ended(int count, const int* indices, const MPI_Status* statuses) {
  has_polled = count == 0;
  for (int each_one = 0; each_one < count && count != MPI_UNDEFINED; ++each_one) {
    const int index = indices == NULL ? each_one : indices[each_one];
    Request* request = index == MPI_UNDEFINED ? NULL : oldest(awaited[index]);
    write_end(request, &statuses[each_one]);
    if (request != NULL && request->call == NULL) remove_oldest(awaited[index]);
  }
}

static void started(int count, const MPI_Request* requests) {
  for (int index = 0; index < count; ++index) {
    Request* request = oldest(requests[index]);
    if (request != NULL && request->call != NULL) request->number = write_start(request->call);
  }
}

static void freed(MPI_Request handle) {
  const Request* request = oldest(handle);
  if (request == NULL) return;
  if (request->number > 0)
    fprintf(new_line(), "%s %lld\n", request->may_be_cancelled ? "cancelled" : "free", request->number);
  remove_oldest(handle);
}

static void exchanged(MPI_Comm comm, int to, int tag, long long size, int from, const MPI_Status* status) {
  describe_received("recv", comm, from, status);
  const long long number = write_start(described());
  describe_send("send", comm, to, tag, size);
  write_blocking();
  if (number > 0) fprintf(new_line(), "wait %lld\n", number);
}

static void probed(bool is_found, const char* name, MPI_Comm comm, int peer, const MPI_Status* status) {
  has_polled = !is_found;
  if (is_found) describe_received(name, comm, peer, status);
  write_blocking();
}

/// Making a communicator takes about as long as a barrier.
static void made_from(MPI_Comm parent, MPI_Comm made) {
  if (made != MPI_COMM_NULL) add_communicator(made, made);
  if (parent != MPI_COMM_NULL) describe_barrier(parent);
  write_blocking();
}

// The start and the end.

static int begin(int result) {
  const char* folder = getenv("WEFT_RECORD");
  if (result != MPI_SUCCESS || folder == NULL || file != NULL) return result;
  int rank = 0;
  int ranks = 0;
  int threads = MPI_THREAD_SINGLE;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &ranks);
  PMPI_Query_thread(&threads);
  allows_threads = threads == MPI_THREAD_MULTIPLE;
  call = checked(open_memstream(&call_text, &call_length));
  fprintf(call, "%s/rank-%d.calls", folder, rank);
  const char* path = described();
  file = fopen(path, "wx");
  if (file == NULL) {
    perror(path);
    PMPI_Abort(MPI_COMM_WORLD, 1);
    return MPI_ERR_OTHER;
  }
  fprintf(file, "weft-recording 1 %d %d\n", rank, ranks);
  PMPI_Comm_group(MPI_COMM_WORLD, &world);
  add_communicator(MPI_COMM_WORLD, MPI_COMM_WORLD);
  add_communicator(MPI_COMM_SELF, MPI_COMM_SELF);
  leave();
  return result;
}

int MPI_Init(int* argc, char*** argv) { return begin(PMPI_Init(argc, argv)); }

int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  return begin(PMPI_Init_thread(argc, argv, required, provided));
}

int MPI_Finalize(void) {
  if (enter()) {
    if (has_other_threads) unsupported("MPI-from-several-threads");
    fputs("end\n", new_line());
    if (ferror(file) != 0 || fclose(file) != 0) perror("weft's recorder");
    file = NULL;
    PMPI_Group_free(&world);
  }
  return PMPI_Finalize();
}

// The calls. Each passes its arguments on to the library, and is recorded if it has succeeded.

#define LIST(...) __VA_ARGS__

#define RECORDED(name, parameters, arguments, before, after) \
  int name parameters {                                      \
    if (!enter()) return P##name arguments;                  \
    before;                                                  \
    const int result = P##name arguments;                    \
    if (result == MPI_SUCCESS) {                             \
      after;                                                 \
    }                                                        \
    leave();                                                 \
    return result;                                           \
  }

// All of MPI's arguments are integers or pointers, and no call has more than 13. So one form passes on any of them,
// whether or not this library has the call.
#define WORDS(type) \
  type a, type b, type c, type d, type e, type f, type g, type h, type i, type j, type k, type l, type m
#define UNSUPPORTED(name)                                                                  \
  extern int library_##name(WORDS(intptr_t)) __asm__("PMPI_" #name) __attribute__((weak)); \
  int unsupported_##name(WORDS(intptr_t)) __asm__("MPI_" #name);                           \
  int unsupported_##name(WORDS(intptr_t)) {                                                \
    if (enter()) {                                                                         \
      unsupported("MPI_" #name);                                                           \
      leave();                                                                             \
    }                                                                                      \
    return library_##name(WORDS());                                                        \
  }

#define WITH_REQUEST(name, parameters, arguments, describe, is_persistent)                        \
  RECORDED(name, (LIST parameters, MPI_Request * request), (LIST arguments, request), , describe; \
           add_request(*request, is_persistent))

// MPI 4 has forms with large counts, whose names end in _c.
#define LARGE_FORMS(name, nonblocking) UNSUPPORTED(name##_c) UNSUPPORTED(nonblocking##_c) UNSUPPORTED(name##_init_c)

#define SEND(name, nonblocking, word)                                                            \
  RECORDED(MPI_##name, SEND_PARAMETERS, SEND_ARGUMENTS, , DESCRIBE_SEND(word); write_blocking()) \
  WITH_REQUEST(MPI_##nonblocking, SEND_PARAMETERS, SEND_ARGUMENTS, DESCRIBE_SEND(word), false)   \
  WITH_REQUEST(MPI_##name##_init, SEND_PARAMETERS, SEND_ARGUMENTS, DESCRIBE_SEND(word), true)    \
  LARGE_FORMS(name, nonblocking)
#define SEND_PARAMETERS (const void* data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm)
#define SEND_ARGUMENTS (data, count, type, peer, tag, comm)
#define DESCRIBE_SEND(word) describe_send(word, comm, peer, tag, bytes(count, type))

SEND(Send, Isend, "send")
SEND(Rsend, Irsend, "send")
SEND(Ssend, Issend, "ssend")
SEND(Bsend, Ibsend, "bsend")

#define RECEIVE_PARAMETERS (void* data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm comm)
#define KEEP_STATUS status = await_one(0, NULL, status)

RECORDED(MPI_Recv, (LIST RECEIVE_PARAMETERS, MPI_Status* status), (LIST SEND_ARGUMENTS, status), KEEP_STATUS,
         probed(true, "recv", comm, peer, status))
WITH_REQUEST(MPI_Irecv, RECEIVE_PARAMETERS, SEND_ARGUMENTS, describe_receive("recv", comm, peer, tag), false)
WITH_REQUEST(MPI_Recv_init, RECEIVE_PARAMETERS, SEND_ARGUMENTS, describe_receive("recv", comm, peer, tag), true)
LARGE_FORMS(Recv, Irecv)

RECORDED(MPI_Sendrecv,
         (const void* data, int count, MPI_Datatype type, int to, int tag, void* room, int room_count,
          MPI_Datatype room_type, int from, int from_tag, MPI_Comm comm, MPI_Status* status),
         (data, count, type, to, tag, room, room_count, room_type, from, from_tag, comm, status), KEEP_STATUS,
         exchanged(comm, to, tag, bytes(count, type), from, status))
RECORDED(MPI_Sendrecv_replace,
         (void* data, int count, MPI_Datatype type, int to, int tag, int from, int from_tag, MPI_Comm comm,
          MPI_Status* status),
         (data, count, type, to, tag, from, from_tag, comm, status), KEEP_STATUS,
         exchanged(comm, to, tag, bytes(count, type), from, status))

RECORDED(MPI_Probe, (int peer, int tag, MPI_Comm comm, MPI_Status* status), (peer, tag, comm, status), KEEP_STATUS,
         probed(true, "probe", comm, peer, status))
RECORDED(MPI_Iprobe, (int peer, int tag, MPI_Comm comm, int* flag, MPI_Status* status), (peer, tag, comm, flag, status),
         KEEP_STATUS, probed(*flag, "probe", comm, peer, status))
// A matched probe is the receive, so MPI_Mrecv has no line.
RECORDED(MPI_Mprobe, (int peer, int tag, MPI_Comm comm, MPI_Message* message, MPI_Status* status),
         (peer, tag, comm, message, status), KEEP_STATUS, probed(true, "recv", comm, peer, status))
RECORDED(MPI_Improbe, (int peer, int tag, MPI_Comm comm, int* flag, MPI_Message* message, MPI_Status* status),
         (peer, tag, comm, flag, message, status), KEEP_STATUS, probed(*flag, "recv", comm, peer, status))
RECORDED(MPI_Mrecv, (void* data, int count, MPI_Datatype type, MPI_Message* message, MPI_Status* status),
         (data, count, type, message, status), , )

RECORDED(MPI_Wait, (MPI_Request * request, MPI_Status* status), (request, status),
         status = await_one(1, request, status), ended(1, NULL, status))
RECORDED(MPI_Test, (MPI_Request * request, int* flag, MPI_Status* status), (request, flag, status),
         status = await_one(1, request, status), ended(*flag ? 1 : 0, NULL, status))
RECORDED(MPI_Waitany, (int count, MPI_Request requests[], int* index, MPI_Status* status),
         (count, requests, index, status), status = await_one(count, requests, status), ended(1, index, status))
RECORDED(MPI_Testany, (int count, MPI_Request requests[], int* index, int* flag, MPI_Status* status),
         (count, requests, index, flag, status), status = await_one(count, requests, status),
         ended(*flag ? 1 : 0, index, status))
RECORDED(MPI_Waitall, (int count, MPI_Request requests[], MPI_Status statuses[]), (count, requests, statuses),
         statuses = await_many(count, requests, statuses), ended(count, NULL, statuses))
RECORDED(MPI_Testall, (int count, MPI_Request requests[], int* flag, MPI_Status statuses[]),
         (count, requests, flag, statuses), statuses = await_many(count, requests, statuses),
         ended(*flag ? count : 0, NULL, statuses))
#define FOR_SOME(name)                                                                                   \
  RECORDED(name, (int count, MPI_Request requests[], int* done, int indices[], MPI_Status statuses[]),   \
           (count, requests, done, indices, statuses), statuses = await_many(count, requests, statuses), \
           ended(*done, indices, statuses))
FOR_SOME(MPI_Waitsome)
FOR_SOME(MPI_Testsome)
RECORDED(MPI_Request_get_status, (MPI_Request request, int* flag, MPI_Status* status), (request, flag, status),
         KEEP_STATUS, has_polled = !*flag;
         write_end(*flag ? oldest(request) : NULL, status))
RECORDED(MPI_Start, (MPI_Request * request), (request), , started(1, request))
RECORDED(MPI_Startall, (int count, MPI_Request requests[]), (count, requests), , started(count, requests))
RECORDED(MPI_Request_free, (MPI_Request * request), (request), MPI_Request handle = *request, freed(handle))
RECORDED(MPI_Cancel, (MPI_Request * request), (request), Request* found = oldest(*request),
         if (found != NULL) found->may_be_cancelled = true)

#if MPI_VERSION >= 4
#define PERSISTENT(name, parameters, arguments, describe) \
  WITH_REQUEST(MPI_##name##_init, (LIST parameters, MPI_Info info), (LIST arguments, info), describe, true)
#elif defined(OMPI_HAVE_MPI_EXT_PCOLLREQ)
#define PERSISTENT(name, parameters, arguments, describe) \
  WITH_REQUEST(MPIX_##name##_init, (LIST parameters, MPI_Info info), (LIST arguments, info), describe, true)
#else
#define PERSISTENT(name, parameters, arguments, describe) UNSUPPORTED(name##_init)
#endif

#define COLLECTIVE(name, nonblocking, parameters, arguments, describe)      \
  RECORDED(MPI_##name, parameters, arguments, , describe; write_blocking()) \
  WITH_REQUEST(MPI_##nonblocking, parameters, arguments, describe, false)   \
  PERSISTENT(name, parameters, arguments, describe)                         \
  LARGE_FORMS(name, nonblocking)

// The parameters for what is sent, and for where it is received.
#define SENT const void *data, int count, MPI_Datatype type
#define SENT_BY_RANK const void *data, const int counts[], const int starts[], MPI_Datatype type
#define ROOM void *room, int room_count, MPI_Datatype room_type
#define ROOM_BY_RANK void *room, const int room_counts[], const int room_starts[], MPI_Datatype room_type
#define OWN(counts) counts[communicator(comm)->rank]

#define REDUCTION(name, nonblocking, word)                                                           \
  COLLECTIVE(name, nonblocking,                                                                      \
             (const void* data, void* room, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm), \
             (data, room, count, type, op, comm), describe_alike(word, comm, 0, each(count, type)))

COLLECTIVE(Barrier, Ibarrier, (MPI_Comm comm), (comm), describe_barrier(comm))
COLLECTIVE(Bcast, Ibcast, (void* data, int count, MPI_Datatype type, int root, MPI_Comm comm),
           (data, count, type, root, comm), describe_alike("bcast", comm, root, each(count, type)))
COLLECTIVE(Reduce, Ireduce,
           (const void* data, void* room, int count, MPI_Datatype type, MPI_Op op, int root, MPI_Comm comm),
           (data, room, count, type, op, root, comm), describe_alike("reduce", comm, root, each(count, type)))
REDUCTION(Allreduce, Iallreduce, "allreduce")
REDUCTION(Scan, Iscan, "scan")
REDUCTION(Exscan, Iexscan, "scan")
REDUCTION(Reduce_scatter_block, Ireduce_scatter_block, "reduce_scatter")
COLLECTIVE(Reduce_scatter, Ireduce_scatter,
           (const void* data, void* room, const int counts[], MPI_Datatype type, MPI_Op op, MPI_Comm comm),
           (data, room, counts, type, op, comm),
           describe_collective("reduce_scatter", comm, 0, by_rank(counts, type), each(OWN(counts), type)))
COLLECTIVE(Gather, Igather, (SENT, ROOM, int root, MPI_Comm comm),
           (data, count, type, room, room_count, room_type, root, comm),
           describe_rooted("gather", comm, root, each(count, type), each(room_count, room_type)))
COLLECTIVE(Gatherv, Igatherv, (SENT, ROOM_BY_RANK, int root, MPI_Comm comm),
           (data, count, type, room, room_counts, room_starts, room_type, root, comm),
           describe_rooted("gather", comm, root, each(count, type), by_rank(room_counts, room_type)))
COLLECTIVE(Scatter, Iscatter, (SENT, ROOM, int root, MPI_Comm comm),
           (data, count, type, room, room_count, room_type, root, comm),
           describe_rooted("scatter", comm, root, each(count, type), each(room_count, room_type)))
COLLECTIVE(Scatterv, Iscatterv, (SENT_BY_RANK, ROOM, int root, MPI_Comm comm),
           (data, counts, starts, type, room, room_count, room_type, root, comm),
           describe_rooted("scatter", comm, root, by_rank(counts, type), each(room_count, room_type)))
// Under MPI_IN_PLACE, only the arguments for receiving are valid.
COLLECTIVE(Allgather, Iallgather, (SENT, ROOM, MPI_Comm comm), (data, count, type, room, room_count, room_type, comm),
           describe_alike("allgather", comm, 0, each(room_count, room_type)))
COLLECTIVE(Allgatherv, Iallgatherv, (SENT, ROOM_BY_RANK, MPI_Comm comm),
           (data, count, type, room, room_counts, room_starts, room_type, comm),
           describe_collective("allgatherv", comm, 0, each(OWN(room_counts), room_type),
                               by_rank(room_counts, room_type)))
COLLECTIVE(Alltoall, Ialltoall, (SENT, ROOM, MPI_Comm comm), (data, count, type, room, room_count, room_type, comm),
           describe_alike("alltoall", comm, 0, each(room_count, room_type)))
COLLECTIVE(Alltoallv, Ialltoallv, (SENT_BY_RANK, ROOM_BY_RANK, MPI_Comm comm),
           (data, counts, starts, type, room, room_counts, room_starts, room_type, comm),
           describe_collective("alltoall", comm, 0,
                               data == MPI_IN_PLACE ? by_rank(room_counts, room_type) : by_rank(counts, type),
                               by_rank(room_counts, room_type)))
COLLECTIVE(Alltoallw, Ialltoallw,
           (const void* data, const int counts[], const int starts[], const MPI_Datatype types[], void* room,
            const int room_counts[], const int room_starts[], const MPI_Datatype room_types[], MPI_Comm comm),
           (data, counts, starts, types, room, room_counts, room_starts, room_types, comm),
           describe_collective("alltoall", comm, 0,
                               data == MPI_IN_PLACE ? by_type(room_counts, room_types) : by_type(counts, types),
                               by_type(room_counts, room_types)))

#define MAKER(name, parameters, arguments)                                                          \
  RECORDED(name, (MPI_Comm comm, LIST parameters, MPI_Comm * made), (comm, LIST arguments, made), , \
           made_from(comm, *made))

RECORDED(MPI_Comm_dup, (MPI_Comm comm, MPI_Comm* made), (comm, made), , made_from(comm, *made))
WITH_REQUEST(MPI_Comm_idup, (MPI_Comm comm, MPI_Comm* made), (comm, made), add_communicator(*made, comm);
             describe_barrier(comm), false)
RECORDED(MPI_Comm_create_group, (MPI_Comm comm, MPI_Group group, int tag, MPI_Comm* made), (comm, group, tag, made), ,
         made_from(*made, *made))
MAKER(MPI_Comm_dup_with_info, (MPI_Info info), (info))
MAKER(MPI_Comm_create, (MPI_Group group), (group))
MAKER(MPI_Comm_split, (int colour, int key), (colour, key))
MAKER(MPI_Comm_split_type, (int kind, int key, MPI_Info info), (kind, key, info))
MAKER(MPI_Cart_create, (int dimensions, const int lengths[], const int periods[], int reorder),
      (dimensions, lengths, periods, reorder))
MAKER(MPI_Cart_sub, (const int kept[]), (kept))
MAKER(MPI_Graph_create, (int nodes, const int index[], const int edges[], int reorder), (nodes, index, edges, reorder))
MAKER(MPI_Dist_graph_create,
      (int count, const int nodes[], const int degrees[], const int targets[], const int weights[], MPI_Info info,
       int reorder),
      (count, nodes, degrees, targets, weights, info, reorder))
MAKER(MPI_Dist_graph_create_adjacent,
      (int in, const int sources[], const int in_weights[], int out, const int targets[], const int out_weights[],
       MPI_Info info, int reorder),
      (in, sources, in_weights, out, targets, out_weights, info, reorder))
RECORDED(MPI_Comm_free, (MPI_Comm * comm), (comm), MPI_Comm handle = *comm, forget(&communicators, (uintptr_t)handle))

// What moves data or waits for other ranks, and has no line.

#define NEIGHBOURLY(name)      \
  UNSUPPORTED(Neighbor_##name) \
  UNSUPPORTED(Ineighbor_##name) UNSUPPORTED(Neighbor_##name##_init) LARGE_FORMS(Neighbor_##name, Ineighbor_##name)
#define WITH_LARGE_FORM(name) UNSUPPORTED(name) UNSUPPORTED(name##_c)
#define FILE_ACCESS(way)                \
  WITH_LARGE_FORM(File_##way##_all)     \
  WITH_LARGE_FORM(File_##way##_at_all)  \
  WITH_LARGE_FORM(File_##way##_ordered) \
  UNSUPPORTED(File_i##way##_all)        \
  UNSUPPORTED(File_i##way##_at_all)     \
  UNSUPPORTED(File_##way##_all_begin) UNSUPPORTED(File_##way##_at_all_begin) UNSUPPORTED(File_##way##_ordered_begin)

NEIGHBOURLY(allgather)
NEIGHBOURLY(allgatherv)
NEIGHBOURLY(alltoall)
NEIGHBOURLY(alltoallv)
NEIGHBOURLY(alltoallw)
WITH_LARGE_FORM(Put)
WITH_LARGE_FORM(Get)
WITH_LARGE_FORM(Accumulate)
WITH_LARGE_FORM(Get_accumulate)
WITH_LARGE_FORM(Rput)
WITH_LARGE_FORM(Rget)
WITH_LARGE_FORM(Raccumulate)
WITH_LARGE_FORM(Rget_accumulate)
UNSUPPORTED(Fetch_and_op)
UNSUPPORTED(Compare_and_swap)
UNSUPPORTED(Win_fence)
UNSUPPORTED(Win_start)
UNSUPPORTED(Win_post)
UNSUPPORTED(Win_lock)
WITH_LARGE_FORM(Isendrecv)
WITH_LARGE_FORM(Isendrecv_replace)
UNSUPPORTED(Sendrecv_c)
UNSUPPORTED(Sendrecv_replace_c)
UNSUPPORTED(Psend_init)
UNSUPPORTED(Precv_init)
UNSUPPORTED(Comm_idup_with_info)
UNSUPPORTED(Comm_create_from_group)
UNSUPPORTED(Intercomm_create)
UNSUPPORTED(Comm_spawn)
UNSUPPORTED(Comm_spawn_multiple)
UNSUPPORTED(Comm_connect)
UNSUPPORTED(Comm_accept)
UNSUPPORTED(Comm_join)
FILE_ACCESS(read)
FILE_ACCESS(write)
// NOLINTEND(misc-use-internal-linkage, readability-implicit-bool-conversion)
// NOLINTEND(bugprone-macro-parentheses, bugprone-reserved-identifier, readability-identifier-naming)
