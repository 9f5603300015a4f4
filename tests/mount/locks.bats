#!/usr/bin/env bats
# fcntl(2) locks, and waiting for a lock.

load helpers

setup() {
    new_home
    batonfs mount
    echo 0 >"$HANDOFFS/file"
    cd "$HANDOFFS" || return
}

# with_locks PERL: runs it with the file open as $file. range() prints how fcntl answered, and
# other() runs its code in another process.
with_locks() {
    timeout 60 perl -MFcntl -e '
        $| = 1;
        sub reopen { open($file, "+<", "file") or die $! }
        sub other { if (!fork) { reopen; $_[0]->(); exit } }
        sub lock { fcntl($file, $_[0], my $range = pack("s s x4 q q i x4", $_[1], 0, @_[2, 3], 0)) }
        sub range { print &lock(@_) ? "granted\n" : "$!\n" }
        reopen;' -e "$1"
}

@test "fcntl locks cover ranges, split, and end with a close, as on a plain folder" {
    script='sub probe { other(sub { range(F_SETLK, $_, 10, 1), range(F_SETLK, $_, 50, 1)
                                        for F_RDLCK, F_WRLCK }); wait }
            range(F_SETLK, F_WRLCK, 0, 100); probe;
            range(F_SETLK, F_UNLCK, 40, 20); probe;
            range(F_SETLK, F_RDLCK, 0, 0); probe;
            open(my $again, "+<", "file"); close $again; probe'
    mounted=$(with_locks "$script")
    contains "$mounted" 'temporarily unavailable'
    cd "$WORK"
    echo 0 >file
    prints "$mounted" with_locks "$script"
}

@test "processes that count under an fcntl lock lose no step" {
    with_locks 'other(sub {
                    for (1 .. 10) {
                        &lock(F_SETLKW, F_WRLCK, 0, 0) or die $!;
                        sysseek $file, 0, 0; sysread $file, my $count, 10;
                        sysseek $file, 0, 0; syswrite $file, $count + 1;
                        &lock(F_SETLK, F_UNLCK, 0, 0) or die $!;
                    }
                }) for 1 .. 4;
                1 while wait > 0'
    holds file 40
}

@test "of two that wait for each other's fcntl lock, one is refused" {
    answers=$(with_locks '&lock(F_SETLK, F_WRLCK, 0, 1);
                          pipe my $ready, my $tell;
                          other(sub { &lock(F_SETLK, F_WRLCK, 1, 1); close $tell;
                                      range(F_SETLKW, F_WRLCK, 0, 1) });
                          close $tell; <$ready>;
                          range(F_SETLKW, F_WRLCK, 1, 1); close $file; wait')
    equal "$(LC_ALL=C sort <<<"$answers")" $'Resource deadlock avoided\ngranted'
}

@test "a signal ends the wait for a lock, and the waiter does not get it later" {
    exec 7<file
    flock 7
    run flock --timeout 0.2 file true 7<&-
    equal "$status" 1
    run timeout -s KILL 0.2 flock file true 7<&-
    equal "$status" 137
    exec 7<&-
    eventually flock -n file true
}

@test "unmounting ends the wait for a lock" {
    exec 7<file
    flock 7
    timeout 60 flock file true 3>&- 7<&- &
    waiter=$!
    batonfs unmount 7<&-
    status=0
    wait "$waiter" || status=$?
    differs "$status" 0
    differs "$status" 124
}
