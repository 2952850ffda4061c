# Rewrites a public header as Doxygen wants it, line for line, so that the headers need no markup.

# Makes each kd_ or KD_ name a reference, so that Doxygen reports one that leads nowhere.
function with_references(text,    done, name) {
    sub(/<[a-z]+\.h>/, "`&`", text)
    while (match(text, /`[^`]*`|(kd|KD)_[A-Za-z0-9_]+/)) {
        name = substr(text, RSTART, RLENGTH)
        done = done substr(text, 1, RSTART - 1) (name ~ /^`/ ? "" : "#") name
        text = substr(text, RSTART + RLENGTH)
    }
    return done text
}

# The opening comment describes the file. What is indented in it is code or a table.
FNR == 1 { opening = 1; printf "/** @file %s @brief", FILENAME }
opening && /^\/\// {
    text = substr($0, 3)
    indented = text ~ /^   /
    if (indented != verbatim)
        printf "%s", indented ? " @verbatim" : " @endverbatim"
    verbatim = indented
    printf "%s%s", FNR == 1 ? "" : "\n", verbatim ? text : with_references(text)
    next
}
opening { opening = 0; print verbatim ? " @endverbatim */" : " */" }

# A plain comment on its own lines is the heading of what follows, up to a blank line or a closing brace.
/^ *\/\/ / { gsub(/^ *\/\/|`/, ""); heading = heading $0; print ""; next }
heading != "" { printf "/** @name%s */ /** @{ */ ", heading; heading = ""; grouped = 1 }
grouped && /^(}|$)/ { printf "/** @} */ "; grouped = 0 }

/^KD_API/ { sub(/ \/\/ /, " ///< ") }
match($0, /\/\/\//) { $0 = substr($0, 1, RSTART - 1) with_references(substr($0, RSTART)) }
{ print }
