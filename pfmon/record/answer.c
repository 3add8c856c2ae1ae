// SPDX-License-Identifier: MIT
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "follow/proc.h"
#include "record/answer.h"
#include "record/calls/planner.h"
#include "record/mem/source.h"

static void hear_exec(struct tasks *tasks, pid_t pid)
{
	struct proc_status status = proc_status(pid);

	tasks_hear(tasks,
		   &(struct pmu_entry){
			   .kind = PMU_ENTRY_EXEC, .pid = pid, .tid = pid, .name = status.name });
}

/* The program is waiting, so this is the one moment at which its mappings are sure to be there. */
static struct binary *find_binary(struct capture *capture, pid_t pid,
				  const struct plan_request *request)
{
	struct process *process = tasks_process(capture->tasks, pid);
	const struct span *span;

	if (request->flags & PLAN_IS_PROGRAM && !request->room)
		hear_exec(capture->tasks, pid);
	if (request->flags & PLAN_IS_FIRST && !request->room)
		space_load(&process->space, false);
	span = space_find(&process->space, request->code);
	if (span && span->binary->kind == BINARY_FILE)
		return span->binary;
	journal_warn(capture->journal,
		     "some code is not traced, since pfmon may not read its process's mappings; "
		     "the program must be a readable file, and stay dumpable");
	return NULL;
}

static void reply(int socket_fd, struct plan_answer answer, int fd)
{
	union {
		struct cmsghdr header;
		char bytes[CMSG_SPACE(sizeof(fd))];
	} control = { .header = { CMSG_LEN(sizeof(fd)), SOL_SOCKET, SCM_RIGHTS } };
	struct msghdr message = {
		.msg_iov = &(struct iovec){ &answer, sizeof(answer) },
		.msg_iovlen = 1,
		.msg_control = &control,
		.msg_controllen = fd < 0 ? 0 : sizeof(control),
	};

	memcpy(CMSG_DATA(&control.header), &fd, sizeof(fd));
	sendmsg(socket_fd, &message, MSG_DONTWAIT | MSG_NOSIGNAL);
}

static void send_plan(struct capture *capture, int socket_fd, const GByteArray *plan)
{
	int fd = memfd_create("pfmon-plan", MFD_CLOEXEC);

	if (fd >= 0 && write(fd, plan->data, plan->len) == plan->len)
		reply(socket_fd, (struct plan_answer){ plan->len }, fd);
	else
		journal_warn(capture->journal, "some code is not traced, since its plan could not "
					       "be written; see 'ulimit -f' and 'ulimit -n'");
	if (fd >= 0)
		close(fd);
}

void answer_tracer(void *data, pid_t pid, int socket_fd)
{
	struct capture *capture = data;
	struct calls *calls = capture->states[SOURCE_CALLS];
	g_autoptr(GByteArray) plan = NULL;
	struct plan_request request;
	struct binary *binary;

	if (recv(socket_fd, &request, sizeof(request), MSG_DONTWAIT) != sizeof(request))
		return;
	if (request.flags & PLAN_IS_FAREWELL) {
		mem_hear_farewell(capture, pid, request.code, request.room_size);
		reply(socket_fd, (struct plan_answer){ 0 }, -1);
		return;
	}
	binary = find_binary(capture, pid, &request);
	if (!binary || !calls) {
		reply(socket_fd, (struct plan_answer){ 0 }, -1);
	} else if (!request.room) {
		reply(socket_fd,
		      (struct plan_answer){ planner_meet(calls->planner, pid, binary, &request) },
		      -1);
	} else {
		plan = planner_make(calls->planner, binary, &request);
		if (plan)
			send_plan(capture, socket_fd, plan);
	}
}
