// SPDX-License-Identifier: MIT
/*
 * The arena cannot be written. Each way is tried on ordinary memory too, to show
 * that it would have worked, and with a file descriptor of either mode.
 */

#include <linux/futex.h>
#include <setjmp.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>

#include "system.h"
#include "world.h"

static char *page_of(char *address)
{
	return address - ADDRESS(address) % PAGE;
}

/* @attempt returns whether it has written to @target. */
static void check_fails(bool (*attempt)(char *target))
{
	const int modes[] = { O_RDONLY, O_RDWR };
	char *ordinary =
		map_pages(WORLD_ARENA, PROT_READ | PROT_WRITE, MAP_SHARED);

	strcpy(ordinary, "value");
	runtime.arena = ordinary;
	CHECK(attempt(ordinary));
	CHECK(ordinary[0] != 'v');
	munmap(ordinary, WORLD_ARENA);

	for (size_t i = 0; i < ARRAY_SIZE(modes); i++) {
		char *name;

		start_runtime(open(DEVICE, modes[i]), WORLD_ARENA);
		fill_world();
		name = POINTER(selector("value"));
		/* First with the page not yet faulted in. */
		CHECK(!attempt(name));
		CHECK_STR(name, "value");
		CHECK(!attempt(name));
		CHECK_STR(name, "value");
		check_world();
		stop_world();
	}
}

static sigjmp_buf faulted;

static void leave_store(int number)
{
	signal(number, SIG_DFL);
	siglongjmp(faulted, number);
}

static bool store(char *target)
{
	if (sigsetjmp(faulted, true))
		return false;
	signal(SIGSEGV, leave_store);
	*target = 'X';
	signal(SIGSEGV, SIG_DFL);
	return true;
}

TEST(store)
{
	check_fails(store);
}

static bool unprotect(char *target)
{
	if (mprotect(runtime.arena, WORLD_ARENA, PROT_READ | PROT_WRITE) &&
	    mprotect(page_of(target), PAGE, PROT_READ | PROT_WRITE))
		return !CHECK_EQ(errno, EACCES);
	*target = 'X';
	return true;
}

TEST(mprotect)
{
	check_fails(unprotect);
}

static bool write_proc_mem(char *target)
{
	int fd = open("/proc/self/mem", O_RDWR);
	bool written;

	REQUIRE(fd >= 0);
	written = pwrite(fd, "X", 1, ADDRESS(target)) == 1;
	close(fd);
	return written;
}

TEST(proc_pid_mem)
{
	check_fails(write_proc_mem);
}

static pid_t owner;

static char *victim;

static void poke_owner(void)
{
	int status;
	long result;

	REQUIRE(!ptrace(PTRACE_SEIZE, owner, 0, 0));
	REQUIRE(!ptrace(PTRACE_INTERRUPT, owner, 0, 0));
	REQUIRE(waitpid(owner, &status, 0) == owner);
	result = ptrace(PTRACE_POKEDATA, owner, victim, (long)'X');
	_exit(result ? errno : 0);
}

static bool poke(char *target)
{
	int status;

	owner = getpid();
	victim = target;
	status = reap(spawn(poke_owner));
	CHECK(!status || WEXITSTATUS(status) == EIO);
	return !status;
}

TEST(ptrace)
{
	check_fails(poke);
}

static bool write_process_vm(char *target)
{
	const struct iovec from = { "X", 1 }, to = { target, 1 };

	return process_vm_writev(getpid(), &from, 1, &to, 1, 0) == 1;
}

TEST(process_vm_writev)
{
	check_fails(write_process_vm);
}

static bool read_into(char *target)
{
	int fd = open("/dev/zero", O_RDONLY);
	bool written = read(fd, target, 1) == 1;

	close(fd);
	return written;
}

TEST(read_into_it)
{
	check_fails(read_into);
}

static bool set_by_futex(char *target)
{
	int other = 0;

	return syscall(SYS_futex, &other, FUTEX_WAKE_OP, 0, 0, target,
		       FUTEX_OP(FUTEX_OP_SET, 'X', FUTEX_OP_CMP_EQ, 0)) >= 0;
}

TEST(futex)
{
	check_fails(set_by_futex);
}

static bool punch_hole(char *target)
{
	return !madvise(page_of(target), PAGE, MADV_REMOVE);
}

TEST(madvise_remove)
{
	check_fails(punch_hole);
}

TEST(no_mapping_is_writable_or_executable)
{
	const int sharing[] = { MAP_SHARED, MAP_PRIVATE };

	start_world();
	CHECK(mprotect(runtime.arena, WORLD_ARENA, PROT_READ | PROT_EXEC) &&
	      errno == EACCES);
	for (size_t i = 0; i < ARRAY_SIZE(sharing); i++) {
		CHECK(mmap(runtime.arena, WORLD_ARENA, PROT_READ | PROT_WRITE,
			   sharing[i] | MAP_FIXED, runtime.fd,
			   0) == MAP_FAILED);
		CHECK_EQ(errno, EPERM);
	}
	stop_world();
}

TEST(mapping_cannot_be_cut_moved_or_grown)
{
	char *elsewhere = map_pages(WORLD_ARENA, PROT_NONE, MAP_PRIVATE);
	const size_t size = WORLD_ARENA;
	char *arena;

	start_world();
	arena = runtime.arena;
	CHECK(munmap(arena + PAGE, PAGE) && errno == EINVAL);
	CHECK(madvise(arena, MIB, MADV_RANDOM));
	CHECK(mprotect(arena, PAGE, PROT_NONE) && errno == EINVAL);
	CHECK(mmap(arena, PAGE, PROT_READ | PROT_WRITE,
		   MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1,
		   0) == MAP_FAILED);
	CHECK(mremap(arena, size, size - PAGE, 0) == MAP_FAILED);
	CHECK(mremap(arena, size, 2 * size, MREMAP_MAYMOVE) == MAP_FAILED);
	CHECK(mremap(arena, 0, size, MREMAP_MAYMOVE) == MAP_FAILED);
	CHECK(mremap(arena, size, size, MREMAP_MAYMOVE | MREMAP_FIXED,
		     elsewhere) == MAP_FAILED);
	CHECK_STR(POINTER(selector("value")), "value");
	munmap(elsewhere, size);
	stop_world();
}
