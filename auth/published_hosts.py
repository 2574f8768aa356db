"""The SSH host keys that the large git hosts publish, as a known_hosts text.

One key for each is enough, since a server is asked for the type that is pinned.
"""

_ED25519 = {
    "github.com,[ssh.github.com]:443": (
        "AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl"
    ),
    "gitlab.com": "AAAAC3NzaC1lZDI1NTE5AAAAIAfuCHKVTjquxvt6CM6tdG4SLp1Btn/nOeHHE5UOzRdf",
    "bitbucket.org": "AAAAC3NzaC1lZDI1NTE5AAAAIIazEu89wgQZ4bqs3d63QSMzYVa0MuJ2e2gKTKqu+UUO",
}

PUBLISHED_HOSTS = "".join(f"{hosts} ssh-ed25519 {key}\n" for hosts, key in _ED25519.items())
