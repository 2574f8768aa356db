"""Serves a Function's Python handler over HTTP.

The code is in a package beside this file, so that its bytecode can be cached and its module
names stay clear of the handler's.
"""

if __name__ in ("__main__", "__mp_main__"):
    import gc

    gc.disable()  # until the server's libraries have loaded, which leaves no garbage

    from gitfn_runtime.importing import libraries  # type: ignore[import-not-found]

    libraries.set_dependencies_aside()

    from gitfn_runtime import kyma_paths  # type: ignore[import-not-found]

    kyma_paths.hide_link()

    from gitfn_runtime import main

    gc.freeze()
    gc.enable()
    if __name__ == "__main__":
        main.main()
    else:  # multiprocessing starts its workers by running this file again
        main.prepare_worker()
