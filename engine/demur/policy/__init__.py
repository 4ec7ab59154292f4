"""From masses to decisions: the steps, and the flow of rows through them."""
