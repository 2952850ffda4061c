# Reads C files as tokens, without preprocessing them, so that the result serves every platform.
#
#   token[file, i]         for i from 1 to tokens[file]; a whole #include, #pragma or #error is one token
#   gap[file, i]           the spaces and comments before it
#   in_directive[file, i]  whether it is part of a directive
#   included[file, i]      the file of ours that it includes
#   is_wide[file]          whether its meaning depends on the vector width
#   is_invasive[file]      whether it brings in <windows.h>, whose macros take names such as `near`

function fail(message) {
    print "amalgamate: " message | "cat >&2"
    exit 1
}

function is_name(text) {
    return text ~ /^[A-Za-z_]/
}

# Of the comment, space or token with which the text begins.
function piece_length(text) {
    if (substr(text, 1, 2) == "/*")
        return index(text, "*/") + 1
    if (match(text, /^([ \t\n]|\\\n)+/) || match(text, /^\/\/[^\n]*/) || match(text, /^[A-Za-z_][A-Za-z_0-9]*/) ||
        match(text, /^[0-9][A-Za-z_0-9.]*/) || match(text, /^"([^"\\]|\\.)*"/) ||
        match(text, /^'([^'\\]|\\.)*'/) || match(text, /^(->|##)/))
        return RLENGTH
    return 1
}

function add_token(file, text, is_directive,    i) {
    i = ++tokens[file]
    token[file, i] = text
    gap[file, i] = pending[file]
    in_directive[file, i] = is_directive
    pending[file] = ""
    return i
}

function add_tokens(file, text, is_directive,    piece) {
    for (; text != ""; text = substr(text, length(piece) + 1)) {
        piece = substr(text, 1, piece_length(text))
        if (piece ~ /^([ \t\n]|\\\n|\/[\/*])/)
            pending[file] = pending[file] piece
        else
            add_token(file, piece, is_directive)
    }
}

function exists(path,    line, found) {
    if (path in tokens)
        return 1
    found = (getline line <path) >= 0
    close(path)
    return found
}

function find_header(file, name,    folder, path) {
    folder = file
    sub(/[^\/]*$/, "", folder)
    path = folder name
    while (sub(/[^\/]*\/\.\.\//, "", path))
        continue
    if (exists(path))
        return path
    if (exists("src/" name))
        return "src/" name
    if (exists("include/" name))
        return "include/" name
    fail(file " includes " name ", which is not in src/ or include/")
}

function add_include(file, line,    i, parts, header) {
    i = add_token(file, line, 1)
    if (line ~ /<windows\.h>/)
        is_invasive[file] = 1
    if (line !~ /include *("|<kickdrift\/)/)
        return
    split(line, parts, /["<>]/)
    header = find_header(file, parts[2])
    read_file(header)
    included[file, i] = header
    is_wide[file] = is_wide[file] || is_wide[header]
    is_invasive[file] = is_invasive[file] || is_invasive[header]
}

# Notes a macro that stands for `static`. Keeps one that has parameters, and marks those of them that stand for a
# member, or are pasted or quoted.
function note_macro(file, at,    name, i, count, place) {
    name = token[file, at]
    if (token[file, at + 1] == "static")
        means_private[name] = 1
    if (token[file, at + 1] != "(" || gap[file, at + 1] != "")
        return
    for (i = at + 2; token[file, i] != ")"; i++)
        if (is_name(token[file, i]))
            parameter[file, at, token[file, i]] = ++count
    macro_file[name] = file
    macro_at[name] = at
    macro_begin[name] = i + 1
    macro_end[name] = tokens[file]
    for (; i <= tokens[file]; i++) {
        place = parameter[file, at, token[file, i]]
        if (place && (token[file, i - 1] ~ /^(\.|->|##?)$/ || token[file, i + 1] == "##"))
            takes_verbatim[name, place] = 1
    }
}

# A macro at the margin declares things, perhaps with pasted names, which only its expansion shows.
function expanded(line,    name, words, file, i, text, place) {
    name = substr(line, 1, index(line, "(") - 1)
    if (!(name in macro_file) || line !~ /^[A-Z_0-9]+\([^()]*\)$/)
        return line
    split(substr(line, length(name) + 2), words, /, *|\)/)
    file = macro_file[name]
    for (i = macro_begin[name]; i <= macro_end[name]; i++) {
        place = parameter[file, macro_at[name], token[file, i]]
        if (token[file, i] != "##")
            text = text (token[file, i - 1] == "##" ? "" : gap[file, i]) (place ? words[place] : token[file, i])
    }
    gsub(/ *\\\n(    )?/, "\n", text)
    return text
}

function add_line(file, line,    first) {
    first = tokens[file] + 1
    if (line ~ /^ *# *include/) {
        add_include(file, line)
    } else if (line ~ /^ *# *(pragma|error)/) {
        add_token(file, line, 1)
    } else if (match(line, /^ *# *[a-z]+/)) {
        add_token(file, substr(line, 1, RLENGTH), 1)
        add_tokens(file, substr(line, length(token[file, first]) + 1), 1)
        if (line ~ /^ *# *define/)
            note_macro(file, first + 1)
        if (line ~ /^ *# *(el)?if.*KD_WIDE_BITS/)
            is_wide[file] = 1
    } else {
        add_tokens(file, expanded(line), 0)
    }
    pending[file] = pending[file] "\n"
}

function goes_on(line) {
    if (line ~ /\\$/)
        return 1
    gsub(/"([^"\\]|\\.)*"|\/\/[^\n]*/, "", line)
    return line ~ /\/\*/ && line !~ /\*\//
}

function read_file(file,    line, more) {
    if (file in tokens)
        return
    tokens[file] = 0
    while ((getline line <file) > 0) {
        while (goes_on(line) && (getline more <file) > 0)
            line = line "\n" more
        if (line != "#pragma once")
            add_line(file, line)
    }
    close(file)
}
