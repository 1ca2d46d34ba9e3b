#include "builders/sheet/vocabulary.hpp"

#include <algorithm>
#include <span>
#include <unordered_map>

#include "core/text.hpp"

namespace pegbar::builders {
namespace {

/// Commas part the meanings. Each is an English word, or several joined by `+`, and then its other spellings. A star
/// marks a plural that is not made with an s.
struct Entries {
  Sense sense;
  Anatomy anatomy;
  std::string_view text;
};

// In a namespace, so that the short names do not reach the sources that are compiled with this one.
namespace vocabulary {

using enum Anatomy;
using enum Sense;

constexpr auto kEntries = std::to_array<Entries>({
    {kSide, kUnknown,
     "left l lf lft lt west gauche links linke linker linkes izq izquierda izquierdo esquerda esquerdo sinistra"
     " sinistro sx левая левый левое лев слева 左 왼쪽 왼,"
     "right r rt rgt east droit droite rechts rechte rechter rechtes der derecha derecho direita direito destra destro"
     " dx правая правый правое прав справа 右 오른쪽 오른"},
    {kView, kUnknown,
     "front frontal frnt south devant avant vorne vorn vorderansicht frente frontale fronte спереди фас анфас перед"
     " 正面 前 정면 앞,"
     "back rear behind north dos derrière derriere arrière arriere hinten rückansicht espalda atrás atras detrás costas"
     " trás retro dietro сзади спина 背面 後ろ 後 后 후면 뒤,"
     "side profile lateral profil côté cote seite seitenansicht perfil lado lato profilo сбоку бок профиль 側面 侧面 横"
     " 侧 측면 옆,"
     "quarter qtr threequarter threequarters troisquarts dreiviertel halbprofil trescuartos ¾ 斜め 半侧 반측면"},
    {kAngle, kUnknown, "view vue vista ansicht вид 向き 图 図, degree deg yaw angle grad grados ° 度"},
    {kPart, kFace,
     "eye eyeball oeil œil *yeux auge *augen ojo olho occhio *occhi глаз *глаза 目 眼睛 眼 눈,"
     "pupil pupille pupila зрачок 瞳, iris, lash eyelash まつげ 睫毛, lid eyelid まぶた,"
     "brow eyebrow sourcil augenbraue ceja sobrancelha бровь *брови 眉毛 眉 눈썹,"
     "mouth bouche mund boca bocca рот 口 嘴巴 嘴 입, lip, cheek joue wange mejilla 頬, blush, freckle, badge, emblem,"
     "logo, face visage gesicht cara rosto viso лицо 顔 脸 얼굴"},
    {kPart, kWrap,
     "hair cheveux haar haare pelo cabello cabelo capelli волосы 髪の毛 髪 头发 머리카락, fringe, bang, hood, helmet,"
     "beard barbe bart barba борода ひげ, scarf écharpe schal bufanda шарф, neckerchief, bandana, collar, mask, sash,"
     "belt ceinture gürtel cinturón пояс, vest, apron"},
    {kPart, kCloth, "cape umhang плащ マント, cloak, mantle"},
    {kPart, kOnHead,
     "ear oreille ohr *ohren oreja orelha orecchio ухо *уши 耳朵 耳 귀, horn corne cuerno рог, antler, antenna, snout,"
     "hat chapeau sombrero chapéu cappello шляпа 帽子 모자, cap, muzzle, beak, jaw"},
    {kPart, kTail, "tail queue schwanz cola cauda coda хвост しっぽ 尻尾 尾巴 꼬리, ponytail, tentacle"},
    {kPart, kHand, "hand mano mão mao *hände кисть ладонь 手 손, palm, fist, glove, mitten"},
    {kPart, kFoot,
     "foot *feet pied fuß fuss *füße pie pé piede стопа ступня 足 발, paw patte pfote pata лапа, hoof *hooves, boot,"
     "shoe chaussure schuh zapato 靴"},
    {kPart, kArm,
     "arm bras *arme brazo braço braco braccio рука *руки 腕 手臂 臂 胳膊 팔, wing aile flügel ala крыло 翼 羽 翅膀,"
     "forearm avantbras unterarm antebrazo antebraço avambraccio предплечье 前腕 前臂 小臂, bicep, flipper"},
    {kPart, kLeg,
     "leg jambe bein *beine pierna perna gamba нога *ноги 脚 腿 다리, hip, foreleg, hindleg, calf *calves mollet,"
     "thigh cuisse oberschenkel muslo coxa coscia бедро 太もも 大腿, shin unterschenkel голень すね 小腿"},
    {kPart, kNeck, "neck cou hals cuello pescoço collo шея 首 脖子 목"},
    {kPart, kHead, "head tête tete kopf cabeza cabeça cabeca testa голова 頭 头 머리, skull"},
    {kPart, kTrunk,
     "body corps körper koerper cuerpo corpo тело 体 身体 몸, torso torse rumpf tronco торс туловище 胴体 胴 몸통,"
     "trunk, chest, pelvis hips bassin becken таз 腰"},
    {kPlace, kUnknown, "upper up, lower low, near nearside, far farside, hind, top, bottom, inner, outer"},
    {kOther, kUnknown,
     "nose nez nase nariz naso нос 鼻子 鼻 코,"
     "tooth *teeth, tongue, merge, upper+arm oberarm 上腕 上臂 大臂, hand+left maingauche, hand+right maindroite"},
    {kState, kUnknown,
     "default neutral normal rest idle relaxed 通常, open opened ouvert ouverte offen abierto abierta 開き,"
     "closed close shut fermé fermée geschlossen cerrado cerrada 閉じ 闭, blink blinking まばたき, wink, half, squint,"
     "smile smiling sourire sonrisa улыбка 笑顔 笑, grin, laugh, frown, pout, happy, sad, angry mad 怒り, scared, cry,"
     "surprised surprise, shock shocked, worried, sleep, hurt, talk, shout, point pointing, grab, grip, wave, peace,"
     "bent bend, alt alternate alternative variant 差分"},
    {kLine, kUnknown,
     "line lineart linework outline ink inking contour trait encrage linie linien kontur línea linea contorno контур"
     " лайн 線画 线稿 主線 線 선화"},
    {kColour, kUnknown,
     "colour color col colourart colorart colouring coloring fill flat base paint underlay overlay couleur aplat farbe"
     " farben colores cor colore цвет заливка 下塗り 塗り 色 上色 底色 채색"},
    {kShade, kUnknown,
     "shadow shade shading ombre schatten sombra ombra тень *тени 影 阴影 그림자,"
     "highlight lighting shine rimlight lumière licht luz блик *блики ハイライト 高光"},
    {kDefault, kUnknown,
     "layer paintlayer vectorlayer calque ebene capa camada livello laag warstwa слой レイヤー 图层 圖層 레이어,"
     "group folder groupe gruppe grupo gruppo группа グループ フォルダー 组 그룹, untitled unnamed, shape, path, rect,"
     "ellipse, art artwork, drawing, image img, raster, vector, artboard, pasted"},
    {kCopy, kUnknown, "copy copyof copie kopie copia cópia копия のコピー コピー 副本 拷贝 복사, png, psd, svg, jpg"},
    {kSketch, kUnknown,
     "sketch *sketches rough draft construction croquis esquisse brouillon skizze boceto esboço rascunho schizzo эскиз"
     " набросок скетч 下書き 下描き ラフ アタリ 草稿 草图 스케치 러프"},
    {kGuide, kUnknown, "guide guideline grid ruler reference ref template hilfslinien guía guia repère ガイド 参考"},
    {kBackup, kUnknown, "backup bak old unused wip test temp tmp ancien viejo старый"},
    {kPaper, kUnknown,
     "background bg backdrop fond arrièreplan hintergrund fondo fundo sfondo фон 背景 배경, paper papier papel 用紙,"
     "ground floor"},
    {kPalette, kUnknown, "palette pallete pallette swatch *swatches paleta farbpalette палитра パレット 色卡"},
    {kNote, kUnknown, "note annotation label caption title signature watermark credit notizen, skeleton rig armature"},
});

}  // namespace vocabulary

using Lexicon = std::unordered_map<std::string_view, std::vector<NameWord>>;

std::vector<std::string_view> pieces_of(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = std::min(text.find(separator, begin), text.size());
    if (end > begin) pieces.push_back(text.substr(begin, end - begin));
    begin = end + 1;
  }
  return pieces;
}

void add_meaning(Lexicon& lexicon, const Entries& entries, const std::vector<std::string_view>& spellings) {
  std::vector<NameWord> words;
  for (const std::string_view word : pieces_of(spellings.front(), '+')) {
    const auto known = lexicon.find(word);
    words.push_back(known == lexicon.end() ? NameWord{std::string(word), entries.sense, entries.anatomy}
                                           : known->second.front());
  }
  for (const std::string_view spelling : spellings) {
    words.back().plural = spelling.starts_with('*');
    lexicon.emplace(spelling.substr(words.back().plural ? 1 : 0), words);
  }
}

const Lexicon& lexicon() {
  static const Lexicon kWords = [] {
    Lexicon words;
    for (const Entries& entries : vocabulary::kEntries) {
      for (const std::string_view meaning : pieces_of(entries.text, ',')) {
        add_meaning(words, entries, pieces_of(meaning, ' '));
      }
    }
    return words;
  }();
  return kWords;
}

/// Adds the meanings of a spelling that spans these bytes of the name. False if it has none.
bool look_up(std::string_view spelling, std::size_t begin, std::size_t end, std::vector<NameWord>& words) {
  auto found = lexicon().find(spelling);
  const bool plural = found == lexicon().end() && spelling.size() > 3 && spelling.ends_with('s');
  if (plural) found = lexicon().find(spelling.substr(0, spelling.size() - 1));
  if (found == lexicon().end()) return false;
  for (const NameWord& word : found->second) {
    words.push_back({word.meaning, word.sense, word.anatomy, plural || word.plural, begin, end});
  }
  return true;
}

bool is_ideographic(std::string_view text) {
  return static_cast<unsigned char>(text.front()) >= 0xE3;
}

/// Divides a run of letters into known words, the longest first. Where a script has no spaces, other signs may lie
/// between them.
bool divide(std::string_view run, std::size_t begin, std::vector<NameWord>& words) {
  constexpr std::size_t kLongestSpelling = 24;  // Bytes.
  const std::size_t before = words.size();
  for (std::size_t at = 0; at < run.size();) {
    const std::string_view rest = run.substr(at);
    std::size_t size = std::min(rest.size(), kLongestSpelling);
    while (size > 0 && !look_up(rest.substr(0, size), begin + at, begin + at + size, words)) --size;
    if (size == 0 && !is_ideographic(rest)) {
      words.resize(before);
      return false;
    }
    if (size == 0) {
      size = std::min<std::size_t>(3, rest.size());
      words.push_back(
          {std::string(rest.substr(0, size)), Sense::kOther, Anatomy::kUnknown, false, begin + at, begin + at + size});
    }
    at += size;
  }
  // `leftarm` and `sideview` are compounds, and `older` is not.
  const auto tells = [](const NameWord& word) { return word.sense == Sense::kPart || word.sense == Sense::kView; };
  const bool likely = is_ideographic(run) || std::ranges::any_of(std::span(words).subspan(before), tells);
  if (!likely) words.resize(before);
  return likely;
}

/// Capitals with accents, and Cyrillic ones, in lower case. Each keeps its two bytes.
std::string lowered(std::string text) {
  for (std::size_t i = 0; i + 1 < text.size(); ++i) {
    const int lead = static_cast<unsigned char>(text[i]);
    if (lead != 0xC3 && lead != 0xD0) continue;
    int point = (lead & 0x1F) << 6 | (static_cast<unsigned char>(text[i + 1]) & 0x3F);
    if ((point >= 0xC0 && point <= 0xDE) || (point >= 0x410 && point <= 0x42F)) point += 0x20;
    text[i] = static_cast<char>(0xC0 | point >> 6);
    text[++i] = static_cast<char>(0x80 | (point & 0x3F));
  }
  return text;
}

}  // namespace

std::vector<NameWord> read_words(std::string_view name) {
  const std::string text = folded(name);
  const std::vector<std::string> runs = words_of(name);
  std::vector<NameWord> words;
  std::size_t end = 0;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const std::size_t begin = text.find(runs[i], end);
    const std::string run = lowered(runs[i]);
    end = begin + run.size();
    if (i + 1 < runs.size()) {
      const std::size_t phrase_end = text.find(runs[i + 1], end) + runs[i + 1].size();
      if (run.size() > 1 && runs[i + 1].size() > 1 && look_up(run + lowered(runs[i + 1]), begin, phrase_end, words)) {
        end = phrase_end;
        ++i;
        continue;
      }
    }
    if (run.front() >= '0' && run.front() <= '9') {
      words.push_back({run.substr(std::min(run.find_first_not_of('0'), run.size() - 1)), Sense::kNumber,
                       Anatomy::kUnknown, false, begin, end});
    } else if (!look_up(run, begin, end, words) && !divide(run, begin, words)) {
      words.push_back({run, Sense::kOther, Anatomy::kUnknown, false, begin, end});
    }
  }
  return words;
}

}  // namespace pegbar::builders
