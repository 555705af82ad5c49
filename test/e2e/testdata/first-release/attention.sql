-- attention.db as f63c598 wrote it.
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE sessions (ref TEXT PRIMARY KEY, active INTEGER NOT NULL, due INTEGER NOT NULL, body TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO sessions VALUES('1bfa757741c0707c',1798555884652,1798556484629,'{"ref":"1bfa757741c0707c","source":"deskhand","activeAt":"2026-12-29T14:51:24.652Z","raised":["wait:87ad2cb36be210dc"],"waits":[{"id":"87ad2cb36be210dc","reason":"HUMAN_APPROVAL_REQUIRED","until":"2026-12-29T15:01:24.629841364Z"}]}');
INSERT INTO sessions VALUES('75b58806c96476b3',1798555884910,1798815084910,'{"ref":"75b58806c96476b3","source":"claude-code","handle":"one","activeAt":"2026-12-29T14:51:24.91Z","raised":["wait:HUMAN_APPROVAL_REQUIREDWrite"],"waits":[{"tool":"Write","reason":"HUMAN_APPROVAL_REQUIRED"}]}');
INSERT INTO sessions VALUES('ca5291684f3c1182',1798555884566,1798557684566,'{"ref":"ca5291684f3c1182","source":"deskhand","handle":"CMNLZ73XPD6Y7HQOQA7T4CO3VL","activeAt":"2026-12-29T14:51:24.566Z"}');
INSERT INTO sessions VALUES('dab42823100915be',1798555885029,1798815085029,'{"ref":"dab42823100915be","source":"claude-code","handle":"two","activeAt":"2026-12-29T14:51:25.029Z","raised":["wait:HUMAN_APPROVAL_REQUIREDWrite"],"waits":[{"tool":"Write","reason":"HUMAN_APPROVAL_REQUIRED"}]}');
CREATE TABLE items (
	id INTEGER PRIMARY KEY AUTOINCREMENT, session TEXT NOT NULL, status TEXT NOT NULL, level TEXT NOT NULL,
	keep INTEGER NOT NULL, updated INTEGER NOT NULL, due INTEGER NOT NULL, held INTEGER NOT NULL,
	muted INTEGER NOT NULL, body TEXT NOT NULL);
INSERT INTO items VALUES(1,'1bfa757741c0707c','open','C3',4,1798555884652,0,0,0,'{"id":"1","level":"C3","action":"ESCALATE","reason":"HUMAN_APPROVAL_REQUIRED","reasons":["HUMAN_APPROVAL_REQUIRED"],"summary":"The agent is waiting for your approval.","status":"open","source":"deskhand","session":"1bfa757741c0707c","count":1,"evidence":[{"at":"2026-12-29T14:51:24.652Z","reason":"HUMAN_APPROVAL_REQUIRED","authority":"runtime"}],"alerts":1,"createdAt":"2026-12-29T14:51:24.652Z","updatedAt":"2026-12-29T14:51:24.652Z","decision":{"level":"C3","confidence":0.98,"matchedRules":["HUMAN_APPROVAL_REQUIRED: C2","blocked, on runtime evidence: C3"],"action":"ESCALATE"},"lead":{"at":"2026-12-29T14:51:24.652Z","reason":"HUMAN_APPROVAL_REQUIRED","authority":"runtime"},"handle":"36dff72d","causes":["1bfa757741c0707cwait:87ad2cb36be210dc"]}');
INSERT INTO items VALUES(2,'75b58806c96476b3','acknowledged','C3',0,1798555885162,0,0,0,'{"id":"2","level":"C3","action":"ESCALATE","reason":"HUMAN_APPROVAL_REQUIRED","reasons":["HUMAN_APPROVAL_REQUIRED"],"summary":"The agent is waiting for your approval to use Write.","status":"acknowledged","source":"claude-code","session":"75b58806c96476b3","count":1,"evidence":[{"at":"2026-12-29T14:51:24.91Z","reason":"HUMAN_APPROVAL_REQUIRED","authority":"runtime","tool":"Write"}],"alerts":1,"createdAt":"2026-12-29T14:51:24.91Z","updatedAt":"2026-12-29T14:51:25.162Z","openedAt":"2026-12-29T14:51:25.096Z","feedback":{"useful":true,"note":"worth it 很有用","by":"owner"},"decision":{"level":"C3","confidence":0.98,"matchedRules":["HUMAN_APPROVAL_REQUIRED: C2","blocked, on runtime evidence: C3"],"action":"ESCALATE"},"lead":{"at":"2026-12-29T14:51:24.91Z","reason":"HUMAN_APPROVAL_REQUIRED","authority":"runtime","tool":"Write"},"handle":"one","causes":["75b58806c96476b3wait:HUMAN_APPROVAL_REQUIREDWrite"]}');
INSERT INTO items VALUES(3,'dab42823100915be','open','C3',4,1798555885029,0,0,0,'{"id":"3","level":"C3","action":"ESCALATE","reason":"HUMAN_APPROVAL_REQUIRED","reasons":["HUMAN_APPROVAL_REQUIRED"],"summary":"The agent is waiting for your approval to use Write.","status":"open","source":"claude-code","session":"dab42823100915be","count":1,"evidence":[{"at":"2026-12-29T14:51:25.029Z","reason":"HUMAN_APPROVAL_REQUIRED","authority":"runtime","tool":"Write"}],"alerts":1,"createdAt":"2026-12-29T14:51:25.029Z","updatedAt":"2026-12-29T14:51:25.029Z","decision":{"level":"C3","confidence":0.98,"matchedRules":["HUMAN_APPROVAL_REQUIRED: C2","blocked, on runtime evidence: C3"],"action":"ESCALATE"},"lead":{"at":"2026-12-29T14:51:25.029Z","reason":"HUMAN_APPROVAL_REQUIRED","authority":"runtime","tool":"Write"},"handle":"two","causes":["dab42823100915bewait:HUMAN_APPROVAL_REQUIREDWrite"]}');
CREATE TABLE repeats (key TEXT PRIMARY KEY, cause TEXT NOT NULL, level TEXT NOT NULL, at INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO repeats VALUES('d37701c6ecbd9595','1bfa757741c0707cwait:87ad2cb36be210dc','C3',1798555884652);
INSERT INTO repeats VALUES('d7255f72529178d2','dab42823100915bewait:HUMAN_APPROVAL_REQUIREDWrite','C3',1798555885029);
INSERT INTO repeats VALUES('fcbb5dc12aa2ce74','75b58806c96476b3wait:HUMAN_APPROVAL_REQUIREDWrite','C3',1798555884910);
CREATE TABLE ledger (
	id INTEGER PRIMARY KEY AUTOINCREMENT, alert TEXT NOT NULL, item TEXT NOT NULL, sink TEXT NOT NULL, state TEXT NOT NULL,
	spends INTEGER NOT NULL, at INTEGER NOT NULL, due INTEGER NOT NULL, attempts INTEGER NOT NULL DEFAULT 0,
	receipt TEXT NOT NULL DEFAULT '', body TEXT NOT NULL, UNIQUE (alert, sink));
INSERT INTO ledger VALUES(1,'1.1','1','desktop','pending',0,1798555884652,1798555884652,0,'','{"id":"1.1","at":"2026-12-29T14:51:24.652Z","level":"C3","action":"ESCALATE","reasons":["HUMAN_APPROVAL_REQUIRED"],"items":["1"],"title":"deskhand needs you","text":"The agent is waiting for your approval."}');
INSERT INTO ledger VALUES(2,'2.1','2','desktop','cancelled',0,1798555884910,0,0,'','{"id":"2.1","at":"2026-12-29T14:51:24.91Z","level":"C3","action":"ESCALATE","reasons":["HUMAN_APPROVAL_REQUIRED"],"items":["2"],"title":"claude-code needs you","text":"The agent is waiting for your approval."}');
INSERT INTO ledger VALUES(3,'3.1','3','desktop','pending',0,1798555885029,1798555885029,0,'','{"id":"3.1","at":"2026-12-29T14:51:25.029Z","level":"C3","action":"ESCALATE","reasons":["HUMAN_APPROVAL_REQUIRED"],"items":["3"],"title":"claude-code needs you","text":"The agent is waiting for your approval."}');
CREATE TABLE outcomes (key TEXT PRIMARY KEY, at INTEGER NOT NULL, body TEXT NOT NULL);
INSERT INTO outcomes VALUES('controlled first 2',1798555885207,'{"itemId":"2","source":"controlled","trialId":"first","taskOrigin":"unknown","feedback":"useful","laterOutcome":"unknown","latencyBucket":"under-1m","reviewFlags":[],"opened":true,"acknowledged":true,"snoozed":false,"muted":false,"recoveredBeforeOpen":false,"reason":"HUMAN_APPROVAL_REQUIRED","level":"C3","action":"ESCALATE","recordedAt":"2026-12-29T14:51:25.207Z"}');
CREATE TABLE journal (id INTEGER PRIMARY KEY, body TEXT NOT NULL);
INSERT INTO journal VALUES(1,'{"at":"2026-12-29T14:51:24.335Z","kind":"desktop_acted","source":"deskhand","session":"ca5291684f3c1182","tool":"launch"}');
INSERT INTO journal VALUES(2,'{"at":"2026-12-29T14:51:24.566Z","kind":"desktop_acted","source":"deskhand","session":"ca5291684f3c1182","tool":"click"}');
INSERT INTO journal VALUES(3,'{"at":"2026-12-29T14:51:24.652Z","kind":"approval_asked","source":"deskhand","session":"1bfa757741c0707c","id":"87ad2cb36be210dc","until":"2026-12-29T15:01:24.629841364Z"}');
INSERT INTO journal VALUES(4,'{"at":"2026-12-29T14:51:24.91Z","kind":"approval_asked","source":"claude-code","session":"75b58806c96476b3","tool":"Write"}');
INSERT INTO journal VALUES(5,'{"at":"2026-12-29T14:51:25.029Z","kind":"approval_asked","source":"claude-code","session":"dab42823100915be","tool":"Write"}');
CREATE TABLE facts (name TEXT PRIMARY KEY, body TEXT NOT NULL) WITHOUT ROWID;
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('ledger',3);
INSERT INTO sqlite_sequence VALUES('items',3);
CREATE INDEX sessions_due ON sessions (due);
CREATE INDEX items_session ON items (session, keep);
CREATE INDEX items_due ON items (due) WHERE due > 0;
CREATE INDEX items_held ON items (held) WHERE held > 0;
CREATE INDEX ledger_spends ON ledger (at) WHERE spends;
CREATE INDEX ledger_due ON ledger (due) WHERE due > 0;
COMMIT;
PRAGMA user_version=1;
