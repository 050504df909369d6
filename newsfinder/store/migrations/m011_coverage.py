def apply(db):
    db.execute("ALTER TABLE sources ADD COLUMN problem TEXT")
