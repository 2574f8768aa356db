"""Turns messages and times into calls: consumers, the reading of their reports, and schedules.

`kafka` alone holds the Kafka client, and is imported only to consume or to publish.
"""
