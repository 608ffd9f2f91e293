# CPack runs this on the installed tree, where Debian's layout differs from the usual one.
set(share "${CPACK_TEMPORARY_DIRECTORY}/usr/share")
execute_process(COMMAND gzip -9n "${share}/man/man1/dragnet.1" COMMAND_ERROR_IS_FATAL ANY)
file(RENAME "${share}/zsh/site-functions" "${share}/zsh/vendor-completions")
