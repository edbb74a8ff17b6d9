"""Pictures and labs."""
