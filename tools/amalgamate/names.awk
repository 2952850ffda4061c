# Keeps apart the names that were private to a file: its statics, types, enumerators and macros. Each gets a
# suffix, in that file and in those that include it. The name of a member never changes.
#
# A scope is a file, or for a wide file one width of it.
#
#   spelling[scope, name]  what the name becomes there
#   names_of[scope]        those names, with spaces between

function bind(scope, name, spelled) {
    if ((scope, name) in spelling)
        return
    spelling[scope, name] = spelled
    names_of[scope] = names_of[scope] " " name
}

function inherit(scope, from,    list, i) {
    for (i = split(names_of[from], list, " "); i > 0; i--)
        bind(scope, list[i], spelling[from, list[i]])
}

function suffix_of(scope,    text) {
    if (!(scope in suffix)) {
        text = scope
        gsub(/.*\/|\.[ch]|\.wide/, "", text)
        gsub(/[^A-Za-z0-9]/, "_", text)
        suffix[scope] = "__" text (suffix_uses[text]++ ? "_" suffix_uses[text] : "")
    }
    return suffix[scope]
}

# A header that is written once keeps a name that is still free, or that stands for a struct defined elsewhere.
function declare(scope, name) {
    if (name ~ /^_/ || (scope, name) in spelling)
        return
    if (scope ~ /\.h$/ && (!(name in is_taken) || name in is_opaque))
        bind(scope, name, name)
    else
        bind(scope, name, name suffix_of(scope))
    if (scope ~ /\.h$/)
        is_taken[name] = 1
}

function opens(file, i, keywords) {
    return token[file, i] == "{" &&
           (token[file, i - 1] ~ keywords || (token[file, i - 2] ~ keywords && is_name(token[file, i - 1])))
}

function is_function_pointer(file, i) {
    return token[file, i - 2] token[file, i - 1] token[file, i + 1] token[file, i + 2] == "(*)("
}

# A declarator's name is the last one outside all brackets, before its `=`, `,`, `;` or body.
function declare_all(file, scope,    i, text, depth, bracket, enum_depth, name, is_private, in_value,
                     in_function) {
    for (i = 1; i <= tokens[file]; i++) {
        text = token[file, i]
        if (in_directive[file, i]) {
            if (text ~ /^ *# *define$/)
                declare(scope, token[file, i + 1])
            continue
        }
        if (!depth && text == "{" && !in_value && token[file, i - 1] == ")")
            in_function = 1
        if (!depth && (text ~ /^[=,;]$/ || in_function)) {
            if (is_private && name != "")
                declare(scope, name)
            name = ""
            in_value = text == "="
            is_private = is_private && text ~ /^[=,]$/
        }
        if (text ~ /^[[({]$/) {
            if (!depth++)
                bracket = text
            if (!in_function && opens(file, i, "^enum$"))
                enum_depth = depth
        } else if (text ~ /^[])}]$/) {
            if (depth-- == enum_depth)
                enum_depth = 0
            in_function = in_function && depth
        } else if (in_function || in_value || !is_name(text)) {
            continue
        } else if (token[file, i - 1] ~ /^(struct|union|enum)$/) {
            if (token[file, i + 1] == "{")
                declare(scope, text)
            else if (scope ~ /\.h$/)
                is_opaque[text] = 1
            if (text in is_opaque)
                declare(scope, text)
        } else if (depth && depth == enum_depth && token[file, i - 1] ~ /^[{,]$/) {
            declare(scope, text)
        } else if (!depth && text in means_private) {
            is_private = 1
        } else if (depth ? depth == 1 && bracket == "(" && is_function_pointer(file, i) : text !~ /^_/) {
            name = text
        }
    }
}

# Fills spelled[i] for each token of the file.
function respell(file, scope, spelled,    i, text, depth, opener, place, is_member) {
    for (i = 1; i <= tokens[file]; i++) {
        text = spelled[i] = token[file, i]
        if (text ~ /^[[({]$/) {
            opener[++depth] = opens(file, i, "^(struct|union)$") ? "struct" : token[file, i - 1]
            place[depth] = 1
        } else if (text ~ /^[])}]$/) {
            depth--
        } else if (text == ",") {
            place[depth]++
        } else if ((scope, text) in spelling) {
            is_member = token[file, i - 1] ~ /^(\.|->)$/ || (opener[depth], place[depth]) in takes_verbatim ||
                        (opener[depth] == "struct" && token[file, i + 1] ~ /^[[;,:]$/) ||
                        (opener[depth - 1] == "struct" && is_function_pointer(file, i))
            if (!is_member)
                spelled[i] = spelling[scope, text]
        }
    }
}

BEGIN {
    means_private["static"] = means_private["typedef"] = 1
    takes_verbatim["offsetof", 2] = 1
}
