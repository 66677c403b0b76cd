"""Places finished poker cards on A4, nine to a sheet, as a hand-written script would.

usage: sheets_reportlab.py FOLDER BLEED_INCHES OUT.pdf
Set RL_useA85=0 to stop ReportLab from ASCII85-encoding every stream.
"""

import sys
from pathlib import Path

from reportlab.lib.pagesizes import A4
from reportlab.lib.units import inch
from reportlab.pdfgen.canvas import Canvas

WIDTH, HEIGHT = 2.5 * inch, 3.5 * inch
folder, bleed, out = Path(sys.argv[1]), float(sys.argv[2]) * inch, sys.argv[3]
c = Canvas(out, pagesize=A4)
for index, file in enumerate(sorted(folder.glob("*.png"))):
    if index and index % 9 == 0:
        c.showPage()
    x = A4[0] / 2 + (index % 3 - 1.5) * WIDTH
    y = A4[1] / 2 + (0.5 - index % 9 // 3) * HEIGHT
    c.saveState()
    trim = c.beginPath()
    trim.rect(x, y, WIDTH, HEIGHT)
    c.clipPath(trim, stroke=0)
    c.drawImage(str(file), x - bleed, y - bleed, WIDTH + 2 * bleed, HEIGHT + 2 * bleed, mask="auto")
    c.restoreState()
c.save()
