"""What people see and press in Discord. It draws results, and decides nothing."""
