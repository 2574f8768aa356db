"""What a pass tells: status, Events and commit statuses."""
