#!/usr/bin/env bats
# The ordinary filesystem underneath.

load helpers

setup() {
    new_home
    batonfs mount
    cd "$HANDOFFS" || return
}

# refused MESSAGE PERL-EXPRESSION: for the errors that coreutils would work around or reword.
refused() {
    prints "$1" perl -e "($2) or print \$!"
}

# Checks that the folder is the same when unmounted, and when mounted again.
survives_a_remount() {
    local before

    before=$(describe_tree "$HANDOFFS")
    cd /
    batonfs unmount
    prints "$before" describe_tree "$HANDOFFS"
    batonfs mount
    prints "$before" describe_tree "$HANDOFFS"
}

@test "folders nest, and only an empty one can be removed" {
    mkdir -p a/b/c
    echo text >a/b/file
    refused 'File exists' 'mkdir "a"'
    refused 'Directory not empty' 'rmdir "a/b"'
    refused 'Not a directory' 'rmdir "a/b/file"'
    rmdir a/b/c
    survives_a_remount
    rm -r "$HANDOFFS/a"
    prints '' ls -A "$HANDOFFS"
}

@test "symlinks keep their targets, dangling or not" {
    echo text >file
    ln -s file near
    ln -s /no/such/place far
    holds near text
    prints /no/such/place readlink far
    survives_a_remount
}

@test "modes follow the umask and chmod, and are enforced" {
    (umask 027 && touch file && mkdir folder)
    prints $'640\n750' stat -c %a file folder
    printf '#!/bin/sh\necho ran\n' >script
    chmod 555 script
    prints ran ./script
    fails_with 'Permission denied' sh -c 'echo more >>script'
    survives_a_remount
}

@test "mtimes are kept to the nanosecond, and move with a write" {
    echo text >file
    touch -d @1000000000.123456789 file
    prints 1000000000.123456789 stat -c %.9Y file
    cp -p file copy
    prints 1000000000.123456789 stat -c %.9Y copy
    echo more >>copy
    [[ copy -nt file ]]
    survives_a_remount
}

@test "truncate shortens a file, and lengthens it with zeros" {
    printf abcdef >file
    truncate -s 3 file
    perl -e 'truncate "file", 5 or die'
    cmp file <(printf 'abc\0\0')
    : >file
    prints 0 stat -c %s file
}

@test "a write at an offset changes only those bytes" {
    printf abcdef >file
    printf XY | dd of=file bs=1 seek=2 conv=notrunc status=none
    printf Z | dd of=file bs=1 seek=8 conv=notrunc status=none
    cmp file <(printf 'abXYef\0\0Z')
}

@test "a writer reads and measures what it has written so far" {
    echo 'the old version' >file
    prints '3 new' perl -e 'open(my $file, "+>", "file") or die; syswrite $file, "new";
        sysseek $file, 0, 0; sysread $file, my $text, 99; print -s $file, " $text"'
}

@test "rename moves files and whole folders, and replaces its target" {
    mkdir -p a/deep empty
    echo one >a/deep/one
    echo two >two
    inode=$(stat -c %i a/deep/one)
    mv -T a empty
    prints "$inode" stat -c %i empty/deep/one
    mv two empty/deep/one
    prints $'.\n./empty\n./empty/deep\n./empty/deep/one' find .
    holds empty/deep/one two
    survives_a_remount
}

@test "rename refuses what POSIX refuses" {
    mkdir -p full/inner other
    touch file
    refused 'Directory not empty' 'rename "other", "full"'
    refused 'Is a directory' 'rename "file", "other"'
    refused 'Not a directory' 'rename "other", "file"'
    refused 'Invalid argument' 'rename "full", "full/inner/self"'
    refused 'No such file or directory' 'rename "absent", "file"'
}

@test "renameat2 can refuse to replace, and can exchange" {
    renameat2='require "syscall.ph"; my @names = qw(one two);
               0 == syscall SYS_renameat2(), -100, $names[0], -100, $names[1],'
    echo 1 >one
    echo 2 >two
    refused 'File exists' "do { $renameat2 1 }"
    refused '' "do { $renameat2 2 }"
    prints $'2\n1' cat one two
    survives_a_remount
}

@test "a file renamed while it is being written lands under its new name" {
    exec 7>before
    echo first >&7
    mv before after
    echo second >&7
    exec 7>&-
    prints after ls
    holds after $'first\nsecond'
}

@test "a file unlinked while open stays usable, and does not come back" {
    echo kept >file
    exec 7<file 8>scratch
    rm file scratch
    prints '' ls -A
    prints kept cat <&7
    echo more >&8
    exec 7<&- 8>&-
    survives_a_remount
    prints '' ls -A "$HANDOFFS"
}

@test "flock excludes a second holder, even after the file is rewritten" {
    echo first >lock
    exec 7<lock
    flock 7
    refute flock -n lock true
    echo second >lock
    refute flock -n lock true
    exec 7<&-
    eventually flock -n lock true
}

@test "any bytes work in content and in names" {
    head -c 5M /dev/urandom >"$WORK/random"
    cp "$WORK/random" binary.md
    cmp "$WORK/random" binary.md
    for name in $'new\nline.md' $'\xff\xfe.md' '引き継ぎ.md' ' -*?%_"\.md' Case case \
        "$(printf '%0255d' 0)"; do
        printf %s "$name" >"./$name"
        holds "./$name" "$name"
    done
    refused 'File name too long' 'mkdir "x" x 256'
    survives_a_remount
}

@test "a large folder lists each name once, and can be emptied while it is listed" {
    mkdir many
    (cd many && touch file-with-a-fairly-long-name-{1..600})
    prints 600 count ls many
    find many -type f -delete
    rmdir many
}

@test "hard links and FIFOs are refused" {
    echo text >file
    fails_with 'Operation not permitted' ln file link
    fails_with 'Operation not permitted' mkfifo pipe
    prints file ls -A
}
