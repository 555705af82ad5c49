-- safety.db as the first release wrote it, with a question that has not expired.
CREATE TABLE approvals (
	id TEXT PRIMARY KEY, fingerprint TEXT NOT NULL UNIQUE, state TEXT NOT NULL,
	app TEXT NOT NULL, action TEXT NOT NULL, reason TEXT NOT NULL, question TEXT NOT NULL,
	asked INTEGER NOT NULL, expires INTEGER NOT NULL, decided_by TEXT NOT NULL
);
CREATE TABLE log (id INTEGER PRIMARY KEY, entry TEXT NOT NULL);
CREATE TABLE roster (
	source TEXT NOT NULL, name TEXT NOT NULL, description TEXT NOT NULL,
	PRIMARY KEY (source, name)
);
INSERT INTO approvals VALUES ('0a1b2c3d', '5f1c', 'pending', 'Thunar', 'click on button "Delete"', '"Delete" says "delete"',
	'Allow click on button "Delete" in "Thunar"? It needs approval because "Delete" says "delete".', 1798500000000, 32503680000000, '');
INSERT INTO log VALUES (1, '{"id":0,"time":"2026-12-28T23:20:00Z","verdict":"held","verb":"click","app":"Thunar","action":"click on button \"Delete\"","code":"approval_required","done":false,"changed":false,"approval":"0a1b2c3d"}');
INSERT INTO roster VALUES ('dsh', 'web_search', 'Finds pages')
