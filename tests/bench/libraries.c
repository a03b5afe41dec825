// SPDX-License-Identifier: MIT
/*
 * libraries STEP DIRECTORY C-DIRECTORY: loads 1,000 libraries in independent
 * groups of five, STEP (1 or 5) with each dlopen(), and prints what the last
 * calls took. A second process takes turns with it on libraries in C.
 *
 * Each directory has one group, which is copied under other names.
 */
#include "sample.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>

#define GROUPS 200
#define MEMBERS 5
#define TIMED_GROUPS 15
#define MODEL "Group000"
#define PATH_SIZE 256

struct loader {
	char directory[PATH_SIZE / 2];
	int socket;
	double times[TIMED_GROUPS];
};

static const char *path_of(const char *directory, int group, int member)
{
	static char path[PATH_SIZE];

	snprintf(path, sizeof(path), "%s/Group%03d-%d.so", directory, group,
		 member);
	return path;
}

/* Renames files and classes, but no symbol, for those are in hash tables. */
static void rename_group(char *bytes, size_t size, int group)
{
	const size_t length = strlen(MODEL);
	char name[sizeof(MODEL) + 8], *at = bytes;

	snprintf(name, sizeof(name), "Group%03d", group);
	for (; (at = memmem(at, bytes + size - at, MODEL, length)); at++)
		if (at[-1] != '_')
			memcpy(at, name, length);
}

static void copy_member(const char *from, const char *to, int member)
{
	static char model[1 << 16], copy[sizeof(model)];
	int fd = open(path_of(from, 0, member), O_RDONLY);
	ssize_t size = read(fd, model, sizeof(model));

	REQUIRE(size > 0 && (size_t)size < sizeof(model) && !close(fd));
	for (int group = 0; group < GROUPS; group++) {
		rename_group(memcpy(copy, model, size), size, group);
		fd = creat(path_of(to, group, member), 0755);
		REQUIRE(write(fd, copy, size) == size && !close(fd));
	}
}

/* Returns the time that one dlopen() took. */
static double load_group(const char *directory, int group, int step)
{
	double start = nanoseconds();

	for (int member = step; member <= MEMBERS; member += step)
		if (!dlopen(path_of(directory, group, member), RTLD_NOW))
			REQUIRE(check_that(CHECK_HERE, false, "%s", dlerror()));
	return (nanoseconds() - start) * step / MEMBERS;
}

static void start_loader(struct loader *loader, const char *models, int step)
{
	int ends[2];

	strcpy(loader->directory, "/dev/shm/libraries-XXXXXX");
	REQUIRE(mkdtemp(loader->directory));
	for (int member = 1; member <= MEMBERS; member++)
		copy_member(models, loader->directory, member);

	REQUIRE(!socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends));
	loader->socket = ends[0];
	if (fork()) {
		close(ends[1]);
		return;
	}

	for (int group = 0; group < GROUPS; group++) {
		double time;
		char go;

		REQUIRE(read(ends[1], &go, 1) == 1);
		time = load_group(loader->directory, group, step);
		REQUIRE(write(ends[1], &time, sizeof(time)) == sizeof(time));
	}
	_exit(0);
}

static void take_turn(struct loader *loader, int group)
{
	double *time = &loader->times[group % TIMED_GROUPS];

	REQUIRE(write(loader->socket, "", 1) == 1);
	REQUIRE(read(loader->socket, time, sizeof(*time)) == sizeof(*time));
}

static void finish_loader(struct loader *loader, const char *figure)
{
	for (int i = 0; i < TIMED_GROUPS; i++)
		printf("%s %f\n", figure, loader->times[i]);

	REQUIRE(wait(NULL) > 0);
	for (int group = 0; group < GROUPS; group++)
		for (int member = 1; member <= MEMBERS; member++)
			unlink(path_of(loader->directory, group, member));
	REQUIRE(!rmdir(loader->directory));
}

int main(int argc, char **argv)
{
	struct loader objc, c;

	REQUIRE(argc == 4);
	start_loader(&objc, argv[2], (int)strtol(argv[1], NULL, 10));
	start_loader(&c, argv[3], (int)strtol(argv[1], NULL, 10));
	for (int group = 0; group < GROUPS; group++) {
		take_turn(&objc, group);
		take_turn(&c, group);
	}
	finish_loader(&objc, "objc");
	finish_loader(&c, "c");
	return 0;
}
