/* read_files FOLDER...: the least that any loader must do. One thread opens, reads and closes each
 * file, and the count is printed. */
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int checked(int result, const char *name)
{
    if (result < 0) {
        perror(name);
        exit(1);
    }
    return result;
}

static void read_file(int folder, const char *name)
{
    static char bytes[1 << 16];
    int file = checked(openat(folder, name, O_RDONLY), name);
    while (checked((int)read(file, bytes, sizeof bytes), name) == sizeof bytes)
        continue;
    close(file);
}

static size_t read_folder(int outer, const char *name)
{
    int folder = checked(openat(outer, name, O_RDONLY | O_DIRECTORY), name);
    DIR *stream = fdopendir(folder);
    size_t count = 0;
    for (const struct dirent *entry; (entry = readdir(stream));) {
        if (entry->d_name[0] == '.')
            continue;
        if (entry->d_type == DT_DIR) {
            count += read_folder(folder, entry->d_name);
        } else {
            read_file(folder, entry->d_name);
            count++;
        }
    }
    closedir(stream);
    return count;
}

int main(int argc, char **argv)
{
    size_t count = 0;
    for (int i = 1; i < argc; i++)
        count += read_folder(AT_FDCWD, argv[i]);
    printf("%zu\n", count);
    return 0;
}
