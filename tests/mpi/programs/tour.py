# SPDX-License-Identifier: MIT
"""The calls of tour.c, through mpi4py."""

from array import array

from mpi4py import MPI

ROOM = 100

world = MPI.COMM_WORLD
rank = world.rank
peer = 1 - rank
outbox = array("i", [20 + rank] * ROOM)
inbox = array("i", [0] * ROOM)


def first(count, box=outbox):
    return [box, count, MPI.INT]


def blocking():
    for count in 1, 2, 3:
        if rank == 0:
            world.Send(first(count), peer, count)
        else:
            world.Recv(inbox)


def non_blocking():
    MPI.Request.Waitall([world.Irecv(inbox, tag=4), world.Isend(first(5 + rank), peer, 4)])


def persistent():
    request = world.Send_init(first(7), peer, 5) if rank else world.Recv_init(inbox, peer, 5)
    request.Start()
    request.Wait()
    request.Start()
    MPI.Request.Waitany([request])
    request.Free()


def matched_probe_in_reverse():
    reverse = world.Split(0, peer)
    if rank == 0:
        reverse.Ssend(first(9), rank, 6)
    else:
        status = MPI.Status()
        reverse.Mprobe().Recv(inbox, status)
        print("tag", status.tag, "from", status.source)
    reverse.Free()


def collectives():
    world.Bcast(first(10), 1)
    world.Allreduce(MPI.IN_PLACE, first(11))
    world.Gather(first(12), first(12, inbox))


def one_sided():
    window = MPI.Win.Create(inbox, inbox.itemsize, comm=world)
    window.Fence()
    if rank == 0:
        window.Put(first(13), peer)
    window.Fence()
    window.Free()


def file_io():
    mode = MPI.MODE_CREATE | MPI.MODE_RDWR | MPI.MODE_DELETE_ON_CLOSE
    file = MPI.File.Open(MPI.COMM_SELF, f"tour.{rank}", mode)
    file.Write_at(0, first(14))
    file.Read_at(0, inbox)
    file.Close()


def unlogged():
    MPI.Pcontrol(0)
    world.Barrier()
    MPI.Pcontrol(1)
    world.Barrier()


blocking()
non_blocking()
persistent()
matched_probe_in_reverse()
collectives()
one_sided()
file_io()
unlogged()
if rank == 1:
    print("read", inbox[0])
