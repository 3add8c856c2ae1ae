// SPDX-License-Identifier: MIT
/*
 * self-control CTL ACK
 *
 * Takes 5,000 page faults, asks through the FIFO CTL to be counted for 1,000
 * more, and then takes another 5,000.
 */
#include <fcntl.h>
#include <string.h>

#include "support/faults.h"

static int control, ack;

static void order(const char *command)
{
	char answer[sizeof("ack\n")];

	if (write(control, command, strlen(command)) < 0 ||
	    read(ack, answer, sizeof(answer)) != sizeof(answer) || strcmp(answer, "ack\n") != 0)
		errx(1, "no answer to %s", command);
}

int main(int argc, char **argv)
{
	if (argc != 3)
		errx(2, "usage: self-control CTL ACK");
	control = open(argv[1], O_WRONLY);
	ack = open(argv[2], O_RDONLY);

	order("ping\n");
	touch_new_pages(5000);
	order("enable\n");
	touch_new_pages(1000);
	order("disable\n");
	touch_new_pages(5000);
	return 0;
}
