# fish completion for arrowcheck
function __arrowcheck_complete
    set -l before (commandline -opc)
    set -e before[1]
    set -l current (commandline -ct)
    for candidate in (arrowcheck __complete $before "$current")
        if test "$candidate" = :files
            __fish_complete_path "$current"
        else
            echo $candidate
        end
    end
end
complete -c arrowcheck -f -a '(__arrowcheck_complete)'
