# Prints the files named as arguments as one. A header comes once, before its first user, and a wide file once
# for each width. With C files, the public headers are left out, since kickdrift.h has them.

function scope_of(file, width) {
    return is_wide[file] ? file "@" width : file
}

function print_tokens(file, scope, width,    i, spelled) {
    respell(file, scope, spelled)
    printf "\n// ---- %s ----\n", file
    for (i = 1; i <= tokens[file]; i++) {
        printf "%s", gap[file, i]
        if ((file, i) in included)
            print_file(included[file, i], width, scope)
        else
            printf "%s", spelled[i]
    }
    printf "%s", pending[file]
}

# Names its declarations, after those of its headers. The headers that serve every width are printed now, so that
# no #if of their first user hides them.
function prepare(file, width,    scope, i, header) {
    scope = scope_of(file, width)
    if (scope in is_prepared)
        return
    is_prepared[scope] = 1
    for (i = 1; i <= tokens[file]; i++) {
        if (!((file, i) in included))
            continue
        header = included[file, i]
        prepare(header, width)
        inherit(scope, scope_of(header, width))
        if (!is_wide[header])
            print_file(header, width)
    }
    declare_all(file, scope)
}

# A wide header stays where it was included, and may use what its includer declared.
function print_file(file, width, includer,    scope) {
    scope = scope_of(file, width)
    if (scope in is_printed)
        return
    is_printed[scope] = 1
    prepare(file, width)
    inherit(scope " in place", scope)
    inherit(scope " in place", includer)
    if (file !~ /^include\// || ARGV[1] ~ /^include\//)
        print_tokens(file, scope " in place", width)
}

function print_width(width, before, after,    i) {
    printf "\n#if KD_WIDEST_BITS >= %d\n#define KD_WIDE_BITS %d\n%s", width, width, before
    for (i = 1; i < ARGC; i++)
        if (is_wide[ARGV[i]])
            print_file(ARGV[i], width)
    printf "%s#undef KD_WIDE_BITS\n#endif\n", after
}

function print_library(    i) {
    print_file("include/kickdrift/kickdrift.h")
    for (i = 1; i < ARGC; i++)
        if (!is_wide[ARGV[i]] && !is_invasive[ARGV[i]])
            print_file(ARGV[i])
    print_width(0)
    print_width(128)
    print_width(256, "KD_BEGIN_256\n", "KD_END_256\n")
    for (i = 1; i < ARGC; i++)
        if (is_invasive[ARGV[i]])
            print_file(ARGV[i])
}

BEGIN {
    read_file("include/kickdrift/kickdrift.h")
    for (argument = 1; argument < ARGC; argument++)
        read_file(ARGV[argument])
    if (ARGV[1] ~ /^include\//)
        print_file(ARGV[1])
    else
        print_library()
}
