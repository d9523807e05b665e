# fish completion for arrowcheck
function __arrowcheck_complete
    set -l before (commandline -opc)
    set -e before[1]
    set -l current (commandline -ct)
    # Of --format=json, the candidates are for the value.
    set -l flag (string match -r -- '^--[^=]*=' "$current")
    set -l value (string replace -r -- '^--[^=]*=' '' "$current")
    for candidate in (arrowcheck __complete $before "$current")
        if test "$candidate" = :files
            for path in (__fish_complete_path "$value")
                printf '%s%s\n' "$flag" $path
            end
        else
            printf '%s%s\n' "$flag" $candidate
        end
    end
end
complete -c arrowcheck -f -a '(__arrowcheck_complete)'
