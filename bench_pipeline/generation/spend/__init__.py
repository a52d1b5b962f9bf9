"""What calls cost, the budgets that hold them, and the journal that saves what they bought."""
