-- How somebody likes to play. Bit 0: in mode speech. Bits 1 to 7: the keyboard's layout.
ALTER TABLE players ADD COLUMN preferences INTEGER NOT NULL DEFAULT 0;
ALTER TABLE seats ADD COLUMN preferences INTEGER NOT NULL DEFAULT 0;
ALTER TABLE class_lessons ADD COLUMN preferences INTEGER NOT NULL DEFAULT 0;
