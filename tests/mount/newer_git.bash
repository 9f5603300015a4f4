# For scenarios that need a git with reftable. A server runs the git on the PATH that it started with.

use_git_with_reftable() {
    local newer=${SOURCE_DIR%/*}/newer-git

    # .ci/run has put it in build-git if the system's is too old.
    if [[ -d $newer ]]; then
        PATH=$newer/bin:$PATH
        export GIT_EXEC_PATH=$newer/libexec/git-core GIT_TEMPLATE_DIR=$newer/share/git-core/templates
    fi
    git init -q --ref-format=reftable "$WORK/probe" 2>/dev/null ||
        skip 'it needs git 2.45 or later, for reftable'
}
