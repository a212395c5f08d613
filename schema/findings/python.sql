{saving(:layer; '$1 costs up to $3 ($4) outside any op';
    'Make that Python code faster, or move it out of the loop or into a loader''s worker.'; 'python_frame_summary')}
    AND rule = 'python'
