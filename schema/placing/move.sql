-- Moves the layers of the run ?1 and format ?2 that came from the folder ?4, from the repeat ?3 to ?5.
UPDATE layers SET repeat = ?5 WHERE run = ?1 AND format = ?2 AND repeat = ?3 AND {is_in_folder(layers; ?4)};
