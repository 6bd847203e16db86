"""What queues, schedules and sockets trigger."""
