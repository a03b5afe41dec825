// SPDX-License-Identifier: MIT
/* Starting and stopping UML or QEMU. Neither is given a network device. */
#include "host.h"

#include <fcntl.h>
#include <ftw.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/statvfs.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#define CONSOLE_PIPE_BYTES (1 << 20)
#define MAX_GUESTS_PER_CPU 64

/* The file descriptors of the machine's process. */
enum { CHANNEL_IN_FD = 3, CHANNEL_OUT_FD, CONSOLE_FD, FIRST_UNUSED_FD };

/* UML gives the place of a fault at the level of information. */
#define UML_KERNEL_ARGUMENTS "kobjc_guest=uml con=null ssl=null loglevel=7"
/*
 * Those after loglevel spare the guest work that is slow or unreliable under
 * TCG. A booting kernel patches its code, and QEMU may leave another CPU with a
 * stale translation, so it is init that starts the second one.
 */
#define QEMU_KERNEL_ARGUMENTS                                   \
	"kobjc_guest=qemu console=" QEMU_CONSOLE " loglevel=5 " \
	"mitigations=off no_timer_check cryptomgr.notests maxcpus=1 noreplace-smp"

#if IS_ARM64
#define QEMU "qemu-system-aarch64"
#define QEMU_PACKAGE "qemu-system-arm"
#define QEMU_MACHINE "virt"
/* It has SVE and BTI. QEMU's own way to sign pointers is the quick one. */
#define QEMU_CPU "max,pauth-impdef=on,sve256=on,sme=off"
#define QEMU_CONSOLE "ttyAMA0"
#else
#define QEMU "qemu-system-x86_64"
#define QEMU_PACKAGE "qemu-system-x86"
/*
 * The default machine computes its interrupt routes in an ACPI loop, which
 * times out on the debug kernel. Five-level paging slows TCG down.
 */
#define QEMU_MACHINE "q35,sata=off,smbus=off"
#define QEMU_CPU "max,la57=off"
#define QEMU_CONSOLE "ttyS0"
#endif

static char *kernel_command_line(const char *specific,
				 const struct options *options)
{
	return format_string("%s panic=-1 panic_on_warn=1 oops=panic%s%s",
			     specific, options->verbose ? " loglevel=8" : "",
			     options->kernel_arguments);
}

/*
 * Every system call in UML is a switch between two host processes, which is
 * several times cheaper on one CPU. A guest claims its CPU with an abstract
 * socket name: all users see it, and it goes away with its holder.
 */
static int claim_cpu(int claim)
{
	int first = sched_getcpu();
	cpu_set_t allowed;

	if (first < 0 || sched_getaffinity(0, sizeof(allowed), &allowed))
		die("cannot tell which CPUs may be used: %m");
	for (int i = 0; i < MAX_GUESTS_PER_CPU * CPU_SETSIZE; i++) {
		struct sockaddr_un name = { .sun_family = AF_UNIX };
		int cpu = (first + i) % CPU_SETSIZE;

		if (!CPU_ISSET(cpu, &allowed))
			continue;
		snprintf(name.sun_path + 1, sizeof(name.sun_path) - 1,
			 "kobjc-run/cpu%d/%d", cpu, i / CPU_SETSIZE);
		if (!bind(claim, (struct sockaddr *)&name, sizeof(name)))
			return cpu;
	}
	return first;
}

static void pin_to_cpu(int cpu)
{
	cpu_set_t only;

	CPU_ZERO(&only);
	CPU_SET(cpu, &only);
	if (sched_setaffinity(0, sizeof(only), &only))
		die("cannot pin UML to CPU %d: %m", cpu);
}

/* UML's memory is an executable file; a container's /dev/shm may not do. */
static const char *uml_memory_directory(unsigned int mib)
{
	struct statvfs shm;

	if (!statvfs("/dev/shm", &shm) && !(shm.f_flag & ST_NOEXEC) &&
	    shm.f_bavail * shm.f_frsize >> 20 >= mib)
		return "/dev/shm";
	return "/tmp";
}

static _Noreturn void exec_uml(const struct machine *machine,
			       const struct boot_files *files,
			       const struct options *options)
{
	char *argv[] = {
		files->image,
		format_string("mem=%uM", options->memory),
		format_string("initrd=%s", files->initramfs),
		format_string("uml_dir=%s", machine->scratch),
		format_string("con0=fd:0,fd:%d", CONSOLE_FD),
		format_string("ssl0=fd:%d,fd:%d", CHANNEL_IN_FD,
			      CHANNEL_OUT_FD),
		kernel_command_line(UML_KERNEL_ARGUMENTS, options),
		NULL,
	};
	char *envp[] = { format_string("TMPDIR=%s", machine->scratch), NULL };

	pin_to_cpu(claim_cpu(machine->cpu_claim));
	execve(argv[0], argv, envp);
	die("cannot run %s: %m", argv[0]);
}

static char *qemu_share(const char *tag, const char *path)
{
	char *option;
	size_t size;
	FILE *stream = open_buffer(&option, &size);

	fprintf(stream,
		"local,security_model=none,multidevs=remap,mount_tag=%s,path=",
		tag);
	for (; *path; path++)
		fprintf(stream, *path == ',' ? "%c," : "%c", *path);
	fclose(stream);
	return option;
}

/* Not KVM: /dev/kvm can exist and hang. */
static _Noreturn void exec_qemu(const struct boot_files *files,
				const struct options *options)
{
	/* clang-format off */
	char *argv[] = {
		QEMU, "-nodefaults", "-no-user-config",
		"-no-reboot", "-display", "none", "-nic", "none",
		"-machine", QEMU_MACHINE,
		"-accel", options->one_thread ? "tcg,thread=single" :
						"tcg,thread=multi",
		"-cpu", QEMU_CPU,
		"-smp", "2", "-m", format_string("%u", options->memory),
		"-kernel", files->image, "-initrd", files->initramfs,
		"-append", kernel_command_line(QEMU_KERNEL_ARGUMENTS, options),
		"-serial", format_string("file:/proc/self/fd/%d", CONSOLE_FD),
		"-chardev", format_string("socket,id=channel,fd=%d",
					  CHANNEL_IN_FD),
		"-device", "virtio-serial-pci,max_ports=2",
		"-device", "virtserialport,chardev=channel,nr=1",
		"-virtfs", qemu_share("root", "/"),
		"-virtfs", qemu_share("usr", files->usr),
		NULL,
	};
	/* clang-format on */

	execvp(argv[0], argv);
	die("cannot run %s (package %s): %m", QEMU, QEMU_PACKAGE);
}

static void set_up_descriptors(int channel, int console)
{
	channel = fcntl(channel, F_DUPFD_CLOEXEC, FIRST_UNUSED_FD);
	console = fcntl(console, F_DUPFD_CLOEXEC, FIRST_UNUSED_FD);
	/* UML's console needs input that epoll accepts, unlike /dev/null. */
	dup2(eventfd(0, EFD_CLOEXEC), STDIN_FILENO);
	dup2(console, STDOUT_FILENO);
	dup2(console, STDERR_FILENO);
	dup2(console, CONSOLE_FD);
	/* UML polls a file descriptor for one direction only. */
	dup2(channel, CHANNEL_IN_FD);
	dup2(channel, CHANNEL_OUT_FD);
}

static void set_up_process(void)
{
	struct rlimit limit = { 0 };
	sigset_t none;

	setsid();
	/* On SIGTERM, but not on SIGKILL, UML ends its own processes. */
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	signal(SIGTERM, SIG_DFL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);

	/* UML dumps core when it panics. */
	setrlimit(RLIMIT_CORE, &limit);
	/* Each file that is open in the guest is open here. */
	getrlimit(RLIMIT_NOFILE, &limit);
	limit.rlim_cur = limit.rlim_max;
	setrlimit(RLIMIT_NOFILE, &limit);
}

static void reserve_for_uml(struct machine *machine, unsigned int memory)
{
	int claim = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

	machine->cpu_claim = fcntl(claim, F_DUPFD_CLOEXEC, FIRST_UNUSED_FD);
	close(claim);
	machine->scratch = format_string("%s/kobjc-run.XXXXXX",
					 uml_memory_directory(memory));
	if (!mkdtemp(machine->scratch))
		die("cannot create %s: %m", machine->scratch);
}

void machine_start(struct machine *machine, enum guest guest,
		   const struct boot_files *files,
		   const struct options *options)
{
	int channel[2], console[2];

	*machine = (struct machine){ .cpu_claim = -1 };
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, channel))
		die("cannot make a socket pair: %m");
	open_pipe(console);
	/* UML drops what its console cannot take at once. */
	fcntl(console[0], F_SETPIPE_SZ, CONSOLE_PIPE_BYTES);
	fcntl(console[0], F_SETFL, O_NONBLOCK);
	if (guest == GUEST_UML)
		reserve_for_uml(machine, options->memory);

	machine->pid = fork();
	if (machine->pid < 0)
		die("cannot start the guest: %m");
	if (!machine->pid) {
		set_up_descriptors(channel[1], console[1]);
		set_up_process();
		if (guest == GUEST_UML)
			exec_uml(machine, files, options);
		exec_qemu(files, options);
	}
	close(channel[1]);
	close(console[1]);
	machine->channel = channel[0];
	machine->console = console[0];
}

static int remove_entry(const char *path, const struct stat *status, int type,
			struct FTW *walk)
{
	(void)status, (void)type, (void)walk;
	return remove(path);
}

/* UML needs it only to boot. Once it is gone, SIGKILL leaves nothing behind. */
void machine_remove_scratch(const struct machine *machine)
{
	if (machine->scratch)
		nftw(machine->scratch, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

/* Init has written everything back, so there is no need to shut down. */
void machine_stop(struct machine *machine)
{
	/* The first covers a child that has no group of its own yet. */
	kill(machine->pid, SIGKILL);
	kill(-machine->pid, SIGKILL);
	waitpid(machine->pid, NULL, 0);
	log_collect(machine->console);
	close(machine->console);
	close(machine->channel);
	if (machine->scratch) {
		close(machine->cpu_claim);
		machine_remove_scratch(machine);
		free(machine->scratch);
	}
}
