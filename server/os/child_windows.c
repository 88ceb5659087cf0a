#include "server/os/child.h"

#include "packs/disk/handles_windows.h"
#include "packs/disk/paths_windows.h"
#include "server/os/clock.h"
#include "server/os/program_windows.h"
#include "server/os/scratch.h"

#include <errno.h>
#include <inttypes.h>

/* MinGW's headers lack it. */
#define JOB_LIST_ATTRIBUTE 0x0002000D

enum {
    READ_BYTES = 64 << 10,
    LARGEST_TRANSFER = 1 << 20,
    STATUS_OF_ABORT = 3,
};

static HANDLE handle_of(int number)
{
    return LongToHandle(number); // NOLINT(performance-no-int-to-ptr): Windows promises this.
}

static int await_transfer(const struct channel *channel, OVERLAPPED *transfer)
{
    HANDLE waits[] = { transfer->hEvent, handle_of(channel->cancel) };
    uint64_t now = clock_ms();
    DWORD left = !channel->deadline_ms        ? INFINITE
                 : channel->deadline_ms > now ? (DWORD)(channel->deadline_ms - now)
                                              : 0;
    DWORD outcome = WaitForMultipleObjects(channel->cancel == -1 ? 1 : 2, waits, FALSE, left);
    if (outcome == WAIT_OBJECT_0)
        return 0;
    CancelIoEx(handle_of(channel->socket), transfer);
    return outcome == WAIT_TIMEOUT ? ETIMEDOUT : ECANCELED;
}

/* Writes the bytes, or some of them, unless it is to read into them. */
static int transfer(const struct channel *channel, char *bytes, size_t length, bool reads,
                    DWORD *count)
{
    HANDLE pipe = handle_of(channel->socket);
    *count = 0;
    if (channel->deadline_ms && channel->deadline_ms <= clock_ms())
        return ETIMEDOUT;
    OVERLAPPED pending = { .hEvent = CreateEventW(NULL, TRUE, FALSE, NULL) };
    DWORD size = length < LARGEST_TRANSFER ? (DWORD)length : LARGEST_TRANSFER;
    bool is_done = reads ? ReadFile(pipe, bytes, size, NULL, &pending)
                         : WriteFile(pipe, bytes, size, NULL, &pending);
    bool has_begun = is_done || GetLastError() == ERROR_IO_PENDING;
    int failure = has_begun && !is_done ? await_transfer(channel, &pending) : 0;
    /* Even one that was cancelled has the bytes until it is over. */
    bool ok = has_begun && GetOverlappedResult(pipe, &pending, count, TRUE);
    handle_close(pending.hEvent);
    return failure ? failure : ok ? 0 : EPIPE;
}

int channel_send(const struct channel *channel, struct text bytes)
{
    int failure = 0;
    for (DWORD count; bytes.length && !failure; bytes = text_from(bytes, count))
        failure = transfer(channel, (char *)bytes.data, bytes.length, false, &count);
    return failure;
}

int channel_receive(const struct channel *channel, struct buffer *in, size_t length)
{
    int failure = 0;
    for (DWORD count; in->length < length && !failure; in->length += count) {
        size_t room = length - in->length > READ_BYTES ? length - in->length : READ_BYTES;
        failure = transfer(channel, buffer_reserve(in, room), room, true, &count);
    }
    return failure;
}

int cancel_new(void)
{
    HANDLE event = CreateEventW(NULL, TRUE, FALSE, NULL);
    if (!event)
        out_of_memory();
    return HandleToLong(event);
}

void cancel_all_waits(int cancel)
{
    SetEvent(handle_of(cancel));
}

void cancel_free(int cancel)
{
    CloseHandle(handle_of(cancel));
}

/* Only a pipe with a name can be waited on together with an event. It has one instance, so if
 * another program gets there first, our own end cannot be opened. */
static bool make_pipe(HANDLE *own, HANDLE *theirs)
{
    uint64_t secret = 0;
    uv_random(NULL, NULL, &secret, sizeof secret, 0, NULL);
    char name[64];
    snprintf(name, sizeof name, "\\\\.\\pipe\\assetd-decoder-%" PRIx64, secret);
    SECURITY_ATTRIBUTES inherited = { .nLength = sizeof inherited, .bInheritHandle = TRUE };
    *own = CreateNamedPipeA(
        name, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
        PIPE_REJECT_REMOTE_CLIENTS, 1, READ_BYTES, READ_BYTES, 0, NULL);
    *theirs = *own == INVALID_HANDLE_VALUE
                  ? INVALID_HANDLE_VALUE
                  : CreateFileA(name, GENERIC_READ | GENERIC_WRITE, 0, &inherited, OPEN_EXISTING,
                                FILE_FLAG_OVERLAPPED, NULL);
    return *theirs != INVALID_HANDLE_VALUE;
}

/* NULL after a failure. */
static HANDLE make_job(JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits, HANDLE job)
{
    HANDLE made = job ? NULL : CreateJobObjectW(NULL, NULL);
    if (SetInformationJobObject(job ? job : made, JobObjectExtendedLimitInformation, &limits,
                                sizeof limits))
        return job ? job : made;
    handle_close(made);
    return NULL;
}

/* It is born in its job, so that it cannot outlive us even if we die at once. Without a console, it
 * does not hear Ctrl+C. */
static int spawn(HANDLE pipe, HANDLE job, HANDLE *process)
{
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 2, 0, &size);
    STARTUPINFOEXW start = {
        .StartupInfo = { .cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdInput = pipe },
        .lpAttributeList = xmalloc(size),
    };
    wchar_t *program = program_wide_path();
    wchar_t words[] = L"assetd " CHILD_FLAG;
    PROCESS_INFORMATION started = { 0 };
    bool ok = InitializeProcThreadAttributeList(start.lpAttributeList, 2, 0, &size) &&
              UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                        &pipe, sizeof pipe, NULL, NULL) &&
              UpdateProcThreadAttribute(start.lpAttributeList, 0, JOB_LIST_ATTRIBUTE, &job,
                                        sizeof job, NULL, NULL) &&
              CreateProcessW(program, words, NULL, NULL, TRUE,
                             EXTENDED_STARTUPINFO_PRESENT | DETACHED_PROCESS |
                                 BELOW_NORMAL_PRIORITY_CLASS,
                             NULL, NULL, &start.StartupInfo, &started);
    int failure = ok ? 0 : errno_from_windows(GetLastError());
    DeleteProcThreadAttributeList(start.lpAttributeList);
    free(start.lpAttributeList);
    free(program);
    handle_close(started.hThread);
    *process = started.hProcess;
    return failure;
}

int child_start(struct child *child)
{
    HANDLE own = INVALID_HANDLE_VALUE;
    HANDLE theirs = INVALID_HANDLE_VALUE;
    HANDLE process = NULL;
    HANDLE job =
        make_job((JOBOBJECT_EXTENDED_LIMIT_INFORMATION){ .BasicLimitInformation.LimitFlags =
                                                             JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE },
                 NULL);
    int failure = job && make_pipe(&own, &theirs) ? spawn(theirs, job, &process) : ENOMEM;
    CloseHandle(theirs);
    if (failure) {
        CloseHandle(own);
        handle_close(job);
        return failure;
    }
    child->process = HandleToLong(process);
    child->job = HandleToLong(job);
    child->channel.socket = HandleToLong(own);
    return 0;
}

bool child_is_idle(const struct child *child)
{
    DWORD unread;
    return child->process &&
           PeekNamedPipe(handle_of(child->channel.socket), NULL, 0, NULL, &unread, NULL) && !unread;
}

struct child_ending child_end(struct child *child)
{
    DWORD status = 0;
    if (child->process) {
        HANDLE process = handle_of(child->process);
        TerminateJobObject(handle_of(child->job), 0);
        WaitForSingleObject(process, INFINITE);
        GetExitCodeProcess(process, &status);
        char *litter = scratch_of_process(GetProcessId(process));
        scratch_remove(litter);
        free(litter);
        CloseHandle(process);
        CloseHandle(handle_of(child->job));
        CloseHandle(handle_of(child->channel.socket));
    }
    child->process = 0;
    bool is_memory_fault =
        status == EXCEPTION_ACCESS_VIOLATION || status == EXCEPTION_STACK_OVERFLOW;
    return (struct child_ending){ .has_aborted = status == STATUS_OF_ABORT,
                                  .signal_name = is_memory_fault ? "SEGV" : NULL };
}

/* Otherwise Windows would keep it alive to write a report, or to ask the user. */
static LONG WINAPI end_at_once(EXCEPTION_POINTERS *fault)
{
    TerminateProcess(GetCurrentProcess(), fault->ExceptionRecord->ExceptionCode);
    return EXCEPTION_EXECUTE_HANDLER;
}

struct channel child_begin(const char *name)
{
    (void)name;
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    SetUnhandledExceptionFilter(end_at_once);
    HANDLE pipe = GetStdHandle(STD_INPUT_HANDLE);
    SetHandleInformation(pipe, HANDLE_FLAG_INHERIT, 0);
    return (struct channel){ .socket = HandleToLong(pipe), .cancel = -1 };
}

/* In a job of its own, inside the parent's. A program that it runs has no handle to that job. */
void child_limit_memory(size_t bytes, bool is_for_good)
{
    (void)is_for_good;
    static HANDLE job;
    bool is_in_job = job;
    job = make_job((JOBOBJECT_EXTENDED_LIMIT_INFORMATION){ .BasicLimitInformation.LimitFlags =
                                                               JOB_OBJECT_LIMIT_PROCESS_MEMORY,
                                                           .ProcessMemoryLimit = bytes },
                   job);
    /* Nothing is decoded without the limit. */
    if (!job || (!is_in_job && !AssignProcessToJobObject(job, GetCurrentProcess())))
        abort();
}
