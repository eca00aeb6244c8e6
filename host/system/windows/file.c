/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "host/system/file.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>

#include "host/system/windows/wide.h"

/* As in POSIX, an open file can be renamed and deleted. */
#define SHARED (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

/* Windows counts time in ticks since 1601. */
#define TICKS_PER_SECOND 10000000
#define TICKS_TO_1970    INT64_C(116444736000000000)

#define PIPES "\\\\.\\pipe\\"

/* A folder is locked by holding this file in it, which vanishes with its handle. */
#define LOCK_NAME ".vmafx-lock"

struct VxFolder {
    HANDLE search;
    WIN32_FIND_DATAW entry;
    bool has_entry;
    char name[3 * MAX_PATH];
};

/* Returns NULL on failure. */
static HANDLE open_handle(const char *path, DWORD access, DWORD sharing, DWORD creation,
                          DWORD flags)
{
    VxWidePath wide;
    HANDLE handle;

    if (!vx_widen_path(&wide, path))
        return NULL;
    handle = CreateFileW(wide.text, access, sharing, NULL, creation, flags, NULL);
    if (handle != INVALID_HANDLE_VALUE)
        return handle;
    vx_fail_windows();
    return NULL;
}

static HANDLE open_to_inspect(const char *path)
{
    return open_handle(path, FILE_READ_ATTRIBUTES, SHARED, OPEN_EXISTING,
                       FILE_FLAG_BACKUP_SEMANTICS);
}

static HANDLE handle_of(FILE *file)
{
    return (HANDLE)_get_osfhandle(_fileno(file)); /* NOLINT(performance-no-int-to-ptr) */
}

static int descriptor_for(HANDLE handle)
{
    const int fd = handle ? _open_osfhandle((intptr_t)handle, _O_NOINHERIT) : -1;

    if (handle && fd < 0)
        CloseHandle(handle);
    return fd;
}

static FILE *wrap(HANDLE handle, const char *mode)
{
    const int fd = descriptor_for(handle);
    FILE *file = fd < 0 ? NULL : _fdopen(fd, mode);

    if (fd >= 0 && !file) {
        _close(fd);
        errno = EMFILE;
    }
    return file;
}

static struct timespec time_of(LARGE_INTEGER ticks)
{
    const int64_t since = ticks.QuadPart - TICKS_TO_1970;

    return (struct timespec){ since / TICKS_PER_SECOND, (long)(since % TICKS_PER_SECOND * 100) };
}

static int inspect(HANDLE handle, VxFileStatus *status)
{
    BY_HANDLE_FILE_INFORMATION file;
    FILE_BASIC_INFO times;

    *status = (VxFileStatus){ .type = VX_PIPE_OR_DEVICE };
    if (GetFileType(handle) != FILE_TYPE_DISK)
        return 0;
    if (!GetFileInformationByHandle(handle, &file) ||
        !GetFileInformationByHandleEx(handle, FileBasicInfo, &times, sizeof(times)))
        return vx_fail_windows();
    *status = (VxFileStatus){
        .type = file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? VX_FOLDER : VX_REGULAR_FILE,
        .size = (int64_t)file.nFileSizeHigh << 32 | file.nFileSizeLow,
        .device = file.dwVolumeSerialNumber,
        .inode = (uint64_t)file.nFileIndexHigh << 32 | file.nFileIndexLow,
        .nb_links = (int)file.nNumberOfLinks,
        .modified = time_of(times.LastWriteTime),
        .changed = time_of(times.ChangeTime),
    };
    return 0;
}

/* Any look at a named pipe would use up the connection that its other end is waiting for. */
static bool is_pipe(const char *path)
{
    return !_strnicmp(path, PIPES, strlen(PIPES));
}

int vx_stat(const char *path, VxFileStatus *status)
{
    HANDLE handle;
    int ret;

    *status = (VxFileStatus){ .type = VX_PIPE_OR_DEVICE };
    if (is_pipe(path))
        return 0;
    if (!(handle = open_to_inspect(path)))
        return -1;
    ret = inspect(handle, status);
    CloseHandle(handle);
    return ret;
}

int vx_fstat(FILE *file, VxFileStatus *status)
{
    return inspect(handle_of(file), status);
}

/* Only opening a file shows what its access list allows. */
int vx_access(const char *path, int mode)
{
    const DWORD access = (mode & (R_OK | X_OK) ? FILE_READ_DATA : 0) |
                         (mode & W_OK ? FILE_WRITE_DATA : 0) | FILE_READ_ATTRIBUTES;
    VxFileStatus status;
    HANDLE handle;

    if (vx_stat(path, &status))
        return -1;
    if (status.type != VX_REGULAR_FILE)
        return 0;
    if (!(handle = open_handle(path, access, SHARED, OPEN_EXISTING, 0)))
        return -1;
    CloseHandle(handle);
    return 0;
}

bool vx_is_link(const char *path)
{
    VxWidePath wide;
    const DWORD attributes = !is_pipe(path) && vx_widen_path(&wide, path)
                                 ? GetFileAttributesW(wide.text)
                                 : INVALID_FILE_ATTRIBUTES;

    return attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_REPARSE_POINT;
}

/* Some virtual drives cannot name the file behind a handle. There the full path must do. */
bool vx_realpath(const char *path, char resolved[VX_PATH_SIZE])
{
    HANDLE handle = open_to_inspect(path);
    VxWidePath wide;
    DWORD length;

    if (!handle)
        return false;
    length = GetFinalPathNameByHandleW(handle, wide.text, VX_PATH_SIZE, 0);
    CloseHandle(handle);
    return ((length && length < VX_PATH_SIZE) || vx_widen_path(&wide, path)) &&
           vx_narrow(resolved, VX_PATH_SIZE, wide.text);
}

int vx_mkdir(const char *path)
{
    VxWidePath wide;

    return !vx_widen_path(&wide, path)         ? -1
           : CreateDirectoryW(wide.text, NULL) ? 0
                                               : vx_fail_windows();
}

int vx_unlink(const char *path)
{
    VxWidePath wide;

    return !vx_widen_path(&wide, path) ? -1 : DeleteFileW(wide.text) ? 0 : vx_fail_windows();
}

int vx_rename(const char *from, const char *to)
{
    VxWidePath old, new;

    if (!vx_widen_path(&old, from) || !vx_widen_path(&new, to))
        return -1;
    return MoveFileExW(old.text, new.text, MOVEFILE_REPLACE_EXISTING) ? 0 : vx_fail_windows();
}

FILE *vx_fopen(const char *path, const char *mode)
{
    VxFileStatus status;

    if (!vx_stat(path, &status) && status.type == VX_FOLDER) {
        errno = EISDIR;
        return NULL;
    }
    if (*mode == 'r')
        return wrap(open_handle(path, GENERIC_READ, SHARED, OPEN_EXISTING, 0), "rb");
    if (*mode == 'a')
        return wrap(open_handle(path, FILE_APPEND_DATA, SHARED, OPEN_ALWAYS, 0), "ab");
    return wrap(open_handle(path, GENERIC_WRITE, SHARED, CREATE_ALWAYS, 0), "wb");
}

/* The copy is binary, whatever the stream is. */
FILE *vx_open_standard_stream(int fd)
{
    HANDLE process = GetCurrentProcess(), copy;
    HANDLE stream = GetStdHandle(fd == STDOUT_FILENO ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);

    if (stream == INVALID_HANDLE_VALUE ||
        !DuplicateHandle(process, stream, process, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS)) {
        errno = EBADF;
        return NULL;
    }
    fflush(fd == STDOUT_FILENO ? stdout : stderr);
    return wrap(copy, "wb");
}

void vx_flockfile(FILE *file)
{
    _lock_file(file);
}

void vx_funlockfile(FILE *file)
{
    _unlock_file(file);
}

bool vx_synchronise(FILE *file)
{
    return FlushFileBuffers(handle_of(file)) || GetLastError() == ERROR_INVALID_FUNCTION ||
           GetLastError() == ERROR_NOT_SUPPORTED || !vx_fail_windows();
}

/* A new file has the access list that its folder hands down. */
void vx_inherit_permissions(FILE *file, const char *path)
{
    (void)file, (void)path;
}

bool vx_inherit_owner(FILE *file, const char *path)
{
    (void)file, (void)path;
    return true;
}

/* Windows has no streams in memory, but keeps a temporary file there if it can. */
bool vx_text_stream_open(VxTextStream *stream)
{
    char path[VX_PATH_SIZE];

    /* No other open stream has this address. */
    snprintf(path, sizeof(path), "%s/.vmafx-%lx-%p", vx_temporary_root(), GetCurrentProcessId(),
             (void *)stream);
    *stream = (VxTextStream){ 0 };
    stream->file = wrap(open_handle(path, GENERIC_READ | GENERIC_WRITE, 0, CREATE_NEW,
                                    FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE),
                        "w+b");
    return stream->file;
}

char *vx_text_stream_close(VxTextStream *stream)
{
    FILE *file = stream->file;
    const int64_t size = file && !fflush(file) && !ferror(file) ? _ftelli64(file) : -1;
    char *text = size < 0 || fseek(file, 0, SEEK_SET) ? NULL : calloc(size + 1, 1);

    stream->size = text ? fread(text, 1, size, file) : 0;
    if (file)
        fclose(file);
    if ((int64_t)stream->size == size)
        return text;
    free(text);
    return NULL;
}

VxFolder *vx_folder_open(const char *path)
{
    char pattern[VX_PATH_SIZE + 2];
    VxFolder *folder;
    VxWidePath wide;

    snprintf(pattern, sizeof(pattern), "%s/*", path);
    if (!vx_widen_path(&wide, pattern) || !(folder = malloc(sizeof(*folder))))
        return NULL;
    folder->search = FindFirstFileW(wide.text, &folder->entry);
    folder->has_entry = folder->search != INVALID_HANDLE_VALUE;
    if (folder->has_entry)
        return folder;
    vx_fail_windows();
    free(folder);
    return NULL;
}

const char *vx_folder_next(VxFolder *folder)
{
    if (!folder->has_entry ||
        !vx_narrow(folder->name, sizeof(folder->name), folder->entry.cFileName))
        return NULL;
    folder->has_entry = FindNextFileW(folder->search, &folder->entry);
    return folder->name;
}

void vx_folder_close(VxFolder *folder)
{
    FindClose(folder->search);
    free(folder);
}

const char *vx_temporary_root(void)
{
    static _Thread_local char root[VX_PATH_SIZE];
    VxWidePath wide;
    DWORD length = GetEnvironmentVariableW(L"TMPDIR", wide.text, VX_PATH_SIZE);

    if (!length && (length = GetTempPathW(VX_PATH_SIZE, wide.text)) && length < VX_PATH_SIZE)
        wide.text[length - 1] = 0; /* the closing backslash */
    return length && length < VX_PATH_SIZE && vx_narrow(root, sizeof(root), wide.text) ? root : ".";
}

/* Any open handle is a lock, since vx_remove_unlocked() asks for the file alone. */
FILE *vx_create_locked(const char *path, unsigned permissions)
{
    (void)permissions;
    return wrap(open_handle(path, GENERIC_READ | GENERIC_WRITE, SHARED, CREATE_NEW, 0), "w+b");
}

int vx_lock_folder(const char *path)
{
    char lock[VX_PATH_SIZE + sizeof(LOCK_NAME)];

    snprintf(lock, sizeof(lock), "%s/" LOCK_NAME, path);
    return descriptor_for(
        open_handle(lock, GENERIC_WRITE, 0, OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE));
}

void vx_remove_locked_folder(const char *path, int lock)
{
    VxFolder *folder = vx_folder_open(path);
    char file[2 * VX_PATH_SIZE];
    VxWidePath wide;

    for (const char *name; folder && (name = vx_folder_next(folder));) {
        snprintf(file, sizeof(file), "%s/%s", path, name);
        vx_unlink(file);
    }
    if (folder)
        vx_folder_close(folder);
    _close(lock);
    if (vx_widen_path(&wide, path))
        RemoveDirectoryW(wide.text);
}

/* The access lists keep other users' files safe. */
void vx_remove_unlocked(const char *path, time_t latest)
{
    VxFileStatus status;
    HANDLE handle;
    int lock;

    if (vx_is_link(path) || vx_stat(path, &status) || status.modified.tv_sec > latest)
        return;
    if (status.type == VX_FOLDER && (lock = vx_lock_folder(path)) >= 0)
        vx_remove_locked_folder(path, lock);
    else if (status.type == VX_REGULAR_FILE &&
             (handle = open_handle(path, DELETE, 0, OPEN_EXISTING, FILE_FLAG_DELETE_ON_CLOSE)))
        CloseHandle(handle);
}
