# What install.bats and package.bats both ask of a batonfs that has been installed.

# Runs what setup printed, each line in a terminal of its own, from a project that is not the checkout.
hands_off_as_suggested() {
    local lines

    mapfile -t lines < <(grep '^  .*/latest\.md$' "$1")
    make_repo "$HOME/ledger"
    from "$HOME/ledger" terminal "${lines[0]}"
    contains "$(from "$HOME/ledger" terminal "${lines[1]}")" 'Handoffs: ledger'
    matches "$(consumed)" '*_fix-login_done.md'
}

# has_installed PREFIX ZSH-FOLDER
has_installed() {
    local page

    diff -r "$SOURCE_DIR/packaging/templates" "$1/share/batonfs/templates"
    has_text "$1/lib/systemd/user/batonfs.service" "ExecStart=$1/bin/batonfs mount"
    mkdir -p "$WORK/runtime"
    XDG_RUNTIME_DIR=$WORK/runtime prints '' verify_unit "$1/lib/systemd/user/batonfs.service"
    for page in 'batonfs.1' 'batonfs-hook.1' 'batonfs.conf.5' 'batonfs.7'; do
        contains "$(zcat -f "$1/share/man/man${page##*.}/$page"*)" '.SH SEE ALSO'
    done
    ls "$1/share/"{bash-completion/completions/batonfs,fish/vendor_completions.d/batonfs.fish} \
        "$1/share/zsh/$2/_batonfs"
}

verify_unit() {
    systemd-analyze --user --man=no verify "$1" 2>&1 | sed -n '/batonfs/p'
    return "${PIPESTATUS[0]}"
}
