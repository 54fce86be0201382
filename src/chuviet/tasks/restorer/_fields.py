"""What a user can say that each line or cell is."""

from typing import Literal, TypeAlias, get_args

from chuviet.errors import InputError

Field: TypeAlias = Literal["name", "address", "unit"]

# Model-written: what invoices and stock lists count in. The first group is the likelier where letters agree.
_USUAL_UNITS = """
bản, bao, bịch, biển, bình, bó, bộ, bóng, buổi, ca, cái, cặp, cân, cây, chai, chậu, chỉ, chiếc, chục,
chuyến, con, cốc, công, củ, cục, cuốn, cuộn, dây, đĩa, điểm, đôi, đồng, gam, giờ, gói, hộp, hũ, kệ, két,
khay, khối, kiện, ký, lạng, lần, lít, lọ, lon, lốc, lượt, ly, mẫu, mét, mét dài, mét khối, mét vuông, miếng,
năm, ngày, người, ống, phần, phòng, phút, quả, quyển, suất, sợi, tạ, tấm, tấn, tập, thanh, tháng, thẻ,
thùng, tô, tờ, trái, trang, tuần, túi, tuýp, vé, vỉ, viên, xấp, yến
"""
_OTHER_UNITS = """
bàn, bánh, bát, bông, buồng, cành, căn, chén, chuỗi, chùm, dàn, đầu, đêm, đoạn, đơn, đợt, giỏ, gốc, hạt, hệ,
hệ thống, khóa, khúc, khung, kỳ, lá, liều, lô, lồng, lượng, máy, mớ, nải, nắm, phiếu, phuy, que, quý, rổ,
sào, sọt, số, tá, tệp, thỏi, tiết, trụ, vòng, vụ, xâu, xe, xô
"""
# log10 of how much likelier a unit is in a column of units than in prose.
UNIT_ODDS = ((6.0, _USUAL_UNITS), (3.0, _OTHER_UNITS))


def check_field(field: str | None) -> None:
    if field not in (None, *get_args(Field)):
        raise InputError(f"there is no field {field!r}; the fields are {', '.join(get_args(Field))}")


def favoured_in(field: Field | None) -> list[tuple[float, str]]:
    if field != "unit":
        return []
    return [(odds, unit.strip()) for odds, units in UNIT_ODDS for unit in units.split(",")]
