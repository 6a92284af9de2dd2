<question type="cloze"><name><text>PCA {{ code|xml }}</text></name>
<questiontext format="html"><text><![CDATA[{% include "lms/style.html" %}<div class="pcaquiz">{{ html }}</div>]]></text></questiontext>
{{ feedback }}<penalty>0</penalty><idnumber>{{ code|xml }}</idnumber></question>
