#!/usr/bin/env bats
# The first command in the README, from a clone. `.ci/run install` runs this.

load mount/helpers
load trial

setup() {
    TIME_LIMIT=900 new_home
    PATH=$HOME/.local/bin:/usr/bin:/bin
}

# like MANAGER QUERY: a PATH with no apt, on which only gcc and make count as installed.
like() {
    mkdir "$WORK/bin"
    ln -s /usr/bin/{bash,cat,dirname,mktemp,realpath,rm,tr} "$WORK/bin"
    for program in "$@"; do
        printf '#!/bin/sh\ncase "$*" in *" gcc" | *" make") ;; *) exit 1 ;; esac\n' \
            >"$WORK/bin/$program"
        chmod +x "$WORK/bin/$program"
    done
}

@test "packaging/install from a clone ends with setup, upgrades, and uninstalls without the clone" {
    cp -r "$SOURCE_DIR" "$WORK/origin"
    git -C "$WORK/origin" init -q
    git -C "$WORK/origin" add -A
    git -C "$WORK/origin" commit -q -m Release
    git clone -q "file://$WORK/origin" "$WORK/clone"

    # Each run builds in a new folder. With this, the upgrade need not compile everything again.
    export CMAKE_C_COMPILER_LAUNCHER=ccache CCACHE_DIR=$WORK/ccache CCACHE_BASEDIR=/tmp CCACHE_NOHASHDIR=1
    "$WORK/clone/packaging/install" >"$WORK/said"
    is_mounted "$HANDOFFS"
    prints profile status_of .login
    has_installed "$HOME/.local" site-functions

    old_server=$(status_of .server_pid)
    "$WORK/clone/packaging/install" -- --hooks
    eventually is_gone "$old_server"
    # shellcheck disable=SC2088
    has_text "$HOME/.claude/settings.json" 'exec ~/.local/bin/batonfs-hook"'

    rm -rf "$WORK"/{origin,clone}
    batonfs unmount
    PATH=/usr/bin:/bin bash --login -c true
    hands_off_as_suggested "$WORK/said"
    "$HOME/.local/share/batonfs/uninstall"
    refute is_mounted "$HANDOFFS"
    refute test -e "$HOME/.claude/settings.json"
    prints $'bin\nshare\nshare/batonfs\nshare/batonfs/store.db' sort <(find "$HOME/.local" -mindepth 1 \
        ! -name control ! -name lock ! -name log ! -name 'store.db-*' -printf '%P\n')
}

@test "on Fedora it names the packages that are missing, and builds nothing" {
    like dnf rpm
    run env PATH="$WORK/bin" "$SOURCE_DIR/packaging/install"
    equal "$status" 1
    matches "$output" '*sudo dnf install cmake * fuse3-devel *'
    lacks "$output" Building
}

@test "on Arch too" {
    like pacman
    run env PATH="$WORK/bin" "$SOURCE_DIR/packaging/install"
    equal "$status" 1
    matches "$output" '*sudo pacman -S --needed cmake * libgit2 *'
}
