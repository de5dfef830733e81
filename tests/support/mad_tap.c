/* Records the MADs that a libibumad program sends and, on request, answers the vendor-specific ones.
 *
 * MAD_TAP=FILE      appends one line per umad_send: destination LID, QP (both decimal) and the MAD in hex.
 *                   Hex digits 16-31 are the transaction id, as sent.
 * MAD_REPLIES=FILE  optional. Each vendor request (class 0x05, 0x09 or 0x0a, or an SMP with an attribute of 0xff00
 *                   and up) takes the next line of FILE and never reaches the fabric. The line is the reply in hex
 *                   (padded with zeros, given the request's transaction id), or "-" for silence: the request then
 *                   comes back with ETIMEDOUT after all its retries, as from the kernel. So it does past the end.
 * Both files may be FIFOs, which lets another process play the device: a request is logged before its reply is read.
 *
 * It goes in front of ibsim's library in LD_PRELOAD, as in lab::tapped.
 * It sees only programs that link libibumad dynamically, and that wait in umad_recv or umad_poll. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dlfcn.h>
#include <errno.h>
#include <infiniband/umad.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MAD_SIZE = 256 };

struct pending {
	struct pending *next;
	int fd;
	long due_ms;
	struct ib_user_mad *umad;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct pending *queue;
static FILE *tap, *replies;

/* mstflint loads libibumad with dlopen, where RTLD_NEXT does not look. */
static void *real(const char *name)
{
	void *symbol = dlsym(RTLD_NEXT, name);

	return symbol ? symbol : dlsym(dlopen("libibumad.so.3", RTLD_LAZY), name);
}
#define REAL(name) ((__typeof__(&name))real(#name))

static long now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static FILE *stream(FILE **file, const char *variable, const char *mode)
{
	const char *path = getenv(variable);

	if (path && !*file && !(*file = fopen(path, mode))) {
		perror(path);
		_exit(2);
	}
	return *file;
}

static int is_vendor_request(const uint8_t *mad)
{
	if (mad[3] & 0x80)
		return 0;
	return mad[1] == 0x05 || mad[1] == 0x09 || mad[1] == 0x0a || ((mad[1] & 0x7f) == 0x01 && mad[16] == 0xff);
}

static void answer(int fd, int agent, void *request, int length, long patience_ms)
{
	size_t header = REAL(umad_size)();
	struct pending *reply = calloc(1, sizeof *reply), **last = &queue;
	char line[2 * MAD_SIZE + 8];
	uint8_t *mad;

	if (!reply || !(reply->umad = calloc(1, header + MAD_SIZE)))
		abort();
	reply->fd = fd;
	memcpy(reply->umad, request, header);
	reply->umad->agent_id = agent;
	reply->umad->length = header + MAD_SIZE;
	mad = (uint8_t *)reply->umad + header;

	if (fgets(line, sizeof line, replies) && line[0] != '-') {
		for (size_t i = 0; i < MAD_SIZE && 2 * i + 1 < strcspn(line, "\n"); i++)
			sscanf(line + 2 * i, "%2hhx", mad + i);
		memcpy(mad + 8, (uint8_t *)request + header + 8, 8);
		reply->umad->status = 0;
	} else {
		memcpy(mad, (uint8_t *)request + header, length < MAD_SIZE ? length : MAD_SIZE);
		reply->umad->status = ETIMEDOUT;
		reply->due_ms = now_ms() + patience_ms;
	}
	while (*last)
		last = &(*last)->next;
	*last = reply;
}

int umad_send(int fd, int agent, void *umad, int length, int timeout_ms, int retries)
{
	const struct ib_user_mad *request = umad;
	const uint8_t *mad = REAL(umad_get_mad)(umad);
	int answered;

	pthread_mutex_lock(&lock);
	if (stream(&tap, "MAD_TAP", "a")) {
		fprintf(tap, "%u %u ", ntohs(request->addr.lid), ntohl(request->addr.qpn));
		for (int i = 0; i < length; i++)
			fprintf(tap, "%02x", mad[i]);
		fputc('\n', tap);
		fflush(tap);
	}
	answered = is_vendor_request(mad) && stream(&replies, "MAD_REPLIES", "r");
	if (answered)
		answer(fd, agent, umad, length, (long)timeout_ms * (retries + 1));
	pthread_mutex_unlock(&lock);
	return answered ? 0 : REAL(umad_send)(fd, agent, umad, length, timeout_ms, retries);
}

/* The first reply that is due on fd; it leaves the queue if take is set. */
static struct pending *due(int fd, int take)
{
	struct pending **link = &queue, *reply;

	pthread_mutex_lock(&lock);
	while ((reply = *link) && (reply->fd != fd || reply->due_ms > now_ms()))
		link = &reply->next;
	if (reply && take)
		*link = reply->next;
	pthread_mutex_unlock(&lock);
	return reply;
}

int umad_poll(int fd, int timeout_ms)
{
	long deadline = now_ms() + timeout_ms;

	if (!getenv("MAD_REPLIES"))
		return REAL(umad_poll)(fd, timeout_ms);
	while (!due(fd, 0)) {
		int result = REAL(umad_poll)(fd, 0);

		if (result != -ETIMEDOUT || (timeout_ms >= 0 && now_ms() >= deadline))
			return result;
		usleep(200);
	}
	return 0;
}

int umad_recv(int fd, void *umad, int *length, int timeout_ms)
{
	struct pending *reply;
	int result;

	if (!getenv("MAD_REPLIES"))
		return REAL(umad_recv)(fd, umad, length, timeout_ms);
	if (timeout_ms && (result = umad_poll(fd, timeout_ms)) < 0) {
		errno = -result;
		return result;
	}
	if (*length < MAD_SIZE || !(reply = due(fd, 1)))
		return REAL(umad_recv)(fd, umad, length, timeout_ms);
	memcpy(umad, reply->umad, reply->umad->length);
	*length = MAD_SIZE;
	result = reply->umad->agent_id;
	free(reply->umad);
	free(reply);
	return result;
}
