! SPDX-License-Identifier: MIT
!
! The calls of tour.c, through mpif.h, or with -DUSE_MPI or -DUSE_MPI_F08, through a module.

#ifdef USE_MPI_F08
#define HANDLE(kind) type(kind)
#define FIELD(status, name) status%name
#define IERROR
#else
#define HANDLE(kind) integer
#define FIELD(status, name) status(name)
#define IERROR , ierror
#endif

program tour
#if defined(USE_MPI_F08)
  use mpi_f08
  implicit none
#elif defined(USE_MPI)
  use mpi
  implicit none
#else
  implicit none
  include 'mpif.h'
#endif
  integer, parameter :: room = 100
  integer, asynchronous :: out(room) = 0, in(room) = 0
  integer :: rank, peer, ierror

  call MPI_Init(ierror)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank IERROR)
  peer = 1 - rank
  out(1) = 20 + rank
  call blocking
  call non_blocking
  call persistent
  call matched_probe_in_reverse
  call collectives
  call one_sided
  call file_io
  call unlogged
  if (rank == 1) print '(a, i0)', 'read ', in(1)
  call MPI_Finalize(ierror)

contains

  subroutine blocking
    integer :: count

    do count = 1, 3
      if (rank == 0) then
        call MPI_Send(out, count, MPI_INTEGER, peer, count, MPI_COMM_WORLD IERROR)
      else
        call MPI_Recv(in, room, MPI_INTEGER, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &
                      MPI_STATUS_IGNORE IERROR)
      end if
    end do
  end subroutine

  subroutine non_blocking
    HANDLE(MPI_Request) :: requests(2)

    call MPI_Irecv(in, room, MPI_INTEGER, MPI_ANY_SOURCE, 4, MPI_COMM_WORLD, requests(1) IERROR)
    call MPI_Isend(out, 5 + rank, MPI_INTEGER, peer, 4, MPI_COMM_WORLD, requests(2) IERROR)
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE IERROR)
  end subroutine

  subroutine persistent
    HANDLE(MPI_Request) :: requests(1)
    integer :: index

    if (rank == 0) then
      call MPI_Recv_init(in, room, MPI_INTEGER, peer, 5, MPI_COMM_WORLD, requests(1) IERROR)
    else
      call MPI_Send_init(out, 7, MPI_INTEGER, peer, 5, MPI_COMM_WORLD, requests(1) IERROR)
    end if
    call MPI_Start(requests(1) IERROR)
    call MPI_Wait(requests(1), MPI_STATUS_IGNORE IERROR)
    call MPI_Start(requests(1) IERROR)
    call MPI_Waitany(1, requests, index, MPI_STATUS_IGNORE IERROR)
    call MPI_Request_free(requests(1) IERROR)
  end subroutine

  subroutine matched_probe_in_reverse
    HANDLE(MPI_Message) :: message
    HANDLE(MPI_Comm) :: reverse
#ifdef USE_MPI_F08
    type(MPI_Status) :: status
#else
    integer :: status(MPI_STATUS_SIZE)
#endif

    call MPI_Comm_split(MPI_COMM_WORLD, 0, peer, reverse IERROR)
    if (rank == 0) then
      call MPI_Ssend(out, 9, MPI_INTEGER, rank, 6, reverse IERROR)
    else
      call MPI_Mprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, reverse, message, status IERROR)
      call MPI_Mrecv(in, room, MPI_INTEGER, message, status IERROR)
      print '(a, i0, a, i0)', 'tag ', FIELD(status, MPI_TAG), ' from ', FIELD(status, MPI_SOURCE)
    end if
    call MPI_Comm_free(reverse IERROR)
  end subroutine

  subroutine collectives
    call MPI_Bcast(out, 10, MPI_INTEGER, 1, MPI_COMM_WORLD IERROR)
    call MPI_Allreduce(MPI_IN_PLACE, out, 11, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD IERROR)
    call MPI_Gather(out, 12, MPI_INTEGER, in, 12, MPI_INTEGER, 0, MPI_COMM_WORLD IERROR)
  end subroutine

  subroutine one_sided
    integer(MPI_ADDRESS_KIND), parameter :: bytes = 4 * room, start = 0
    HANDLE(MPI_Win) :: window

    call MPI_Win_create(in, bytes, 4, MPI_INFO_NULL, MPI_COMM_WORLD, window IERROR)
    call MPI_Win_fence(0, window IERROR)
    if (rank == 0) call MPI_Put(out, 13, MPI_INTEGER, peer, start, 13, MPI_INTEGER, window IERROR)
    call MPI_Win_fence(0, window IERROR)
    call MPI_Win_free(window IERROR)
  end subroutine

  subroutine file_io
    integer, parameter :: mode = MPI_MODE_CREATE + MPI_MODE_RDWR + MPI_MODE_DELETE_ON_CLOSE
    integer(MPI_OFFSET_KIND), parameter :: start = 0
    HANDLE(MPI_File) :: file

    call MPI_File_open(MPI_COMM_SELF, 'tour.' // achar(48 + rank), mode, MPI_INFO_NULL, file IERROR)
    call MPI_File_write_at(file, start, out, 14, MPI_INTEGER, MPI_STATUS_IGNORE IERROR)
    call MPI_File_read_at(file, start, in, room, MPI_INTEGER, MPI_STATUS_IGNORE IERROR)
    call MPI_File_close(file IERROR)
  end subroutine

  subroutine unlogged
    call MPI_Pcontrol(0)
    call MPI_Barrier(MPI_COMM_WORLD IERROR)
    call MPI_Pcontrol(1)
    call MPI_Barrier(MPI_COMM_WORLD IERROR)
  end subroutine

end program
