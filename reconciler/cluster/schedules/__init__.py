"""A CronJob for each schedule."""
